// The browser's half of `Picture` in live.py: show frames, and report drags, ticks and size.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function render({ model, el }) {
  const [width, height] = model.get("size");
  const frame = add(el, "div", { className: "rbf-frame" });
  const image = add(frame, "img", { alt: model.get("alt"), draggable: false });
  const handles = add(frame, "div");
  const readouts = add(el, "dl", { className: "rbf-readouts" });
  frame.style.setProperty("--inches", width);
  frame.style.setProperty("--aspect", width / height);
  frame.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the arrow keys

  function send(name, value) {
    model.set(name, value);
    model.save_changes();
  }

  function showFrame() {
    const old = image.src;
    image.src = URL.createObjectURL(new Blob([model.get("frame")], { type: "image/jpeg" }));
    URL.revokeObjectURL(old);
  }

  function showReadouts() {
    readouts.replaceChildren();
    for (const [label, value] of model.get("readouts")) {
      const item = add(readouts, "div");
      add(item, "dt", { textContent: label });
      add(item, "dd", { textContent: value });
    }
    if (readouts.children.length) readouts.classList.add("rbf-used");
  }

  function addHandle(number) {
    const handle = add(handles, "div", { className: "rbf-handle", tabIndex: 0, role: "button" });
    const current = () => model.get("handles")[number];
    let target, movedAt = -Infinity;
    function moveTo(x, y, time) {
      [target, movedAt] = [{ ...current(), x, y, time }, time];
      send("drag", target);
    }
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onmousedown = (event) => event.stopPropagation();
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const { left, bottom, width, height } = image.getBoundingClientRect();
      moveTo((event.clientX - left) / width, (bottom - event.clientY) / height, event.timeStamp);
    };
    handle.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      event.stopPropagation();
      const [dx, dy] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 0.03 : 0.005));
      // Quick presses build on each other, since their frames may not have come back yet.
      const from = event.timeStamp - movedAt < 200 ? target : current();
      moveTo(from.x + dx, from.y + (dy * width) / height, event.timeStamp);
    };
  }

  function showHandles() {
    const wanted = model.get("handles");
    while (handles.children.length > wanted.length) handles.lastChild.remove();
    while (handles.children.length < wanted.length) addHandle(handles.children.length);
    wanted.forEach(({ x, y, label, control }, number) => {
      const handle = handles.children[number];
      handle.dataset.control = control;
      Object.assign(handle.style, { left: `${100 * x}%`, bottom: `${100 * y}%` });
      handle.ariaLabel = handle.title = `${label}: drag, or use the arrow keys`;
    });
  }

  let timer;
  function keepTime() {
    clearInterval(timer);
    const interval = model.get("interval");
    if (interval) timer = setInterval(() => send("tick", model.get("tick") + 1), interval);
  }

  // Ask for as many pixels as the screen shows, so that a projector gets a sharp picture.
  const sizes = new ResizeObserver(() => {
    const pixels = Math.round(frame.clientWidth * devicePixelRatio);
    if (pixels && pixels !== (model.get("pixels") || 100 * width)) send("pixels", pixels);
  });
  sizes.observe(frame);

  const shows = { frame: showFrame, readouts: showReadouts, handles: showHandles, interval: keepTime };
  for (const [name, show] of Object.entries(shows)) {
    model.on(`change:${name}`, show);
    show();
  }
  return () => {
    clearInterval(timer);
    sizes.disconnect();
    URL.revokeObjectURL(image.src);
  };
}

export default { render };
