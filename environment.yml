name: rbflab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - contourpy>=1.2.1
  - ipywidgets>=8.1.5
  - jupyterlab>=4.3.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.10.7
  - mistune>=3.0
  - nbconvert>=7.16
  - nbformat>=5.10.4
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10.3
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - voila>=0.5.13
      - .
