"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all of them."""

import sys
from importlib import import_module
from pathlib import Path

names = sorted(path.stem.removesuffix("_speed") for path in Path(__file__).parent.glob("*_speed.py"))
if unknown := set(sys.argv[1:]) - set(names):
    sys.exit(f"No benchmark is called {', '.join(unknown)}. Choose from {', '.join(names)}.")
for name in sys.argv[1:] or names:
    import_module(f"benchmarks.{name}_speed").main()
