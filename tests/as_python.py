"""Running every kernel as the Python that it is written in, even if it has been compiled."""

import sys
from contextlib import contextmanager

import numpy as np
import pytest
from numba.extending import is_jitted


@contextmanager
def kernels_as_python():
    modules = [module for name, module in sys.modules.items() if name.startswith("clustering.")]
    with pytest.MonkeyPatch.context() as patch, np.errstate(all="ignore"):
        for module in modules:
            for name, value in list(vars(module).items()):
                if is_jitted(value):
                    patch.setattr(module, name, value.py_func)
        yield
