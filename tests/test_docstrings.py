"""Every public name is described, and every example in a docstring runs."""

import doctest
import importlib
import inspect
import pkgutil

import pytest

import rbflab
from rbflab import data

PUBLIC = {name: getattr(module, name) for module in (rbflab, data) for name in module.__all__}
MODULES = [found.name for found in pkgutil.walk_packages(rbflab.__path__, "rbflab.")]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example_and_its_methods_are_described(name):
    thing = rbflab.basis.kernels.Kernel if name == "KERNELS" else PUBLIC[name]
    assert ">>>" in thing.__doc__
    for method, member in inspect.getmembers(thing) if inspect.isclass(thing) else ():
        if not method.startswith("_") and (callable(member) or isinstance(member, property)):
            assert inspect.getdoc(member), method


def test_the_examples_run():
    modules = [importlib.import_module(name) for name in MODULES if "__main__" not in name]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) > len(PUBLIC)
    assert not any(result.failed for result in results)
