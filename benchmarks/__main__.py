"""Run all the benchmarks, or those named: python -m benchmarks [NAME ...]"""

import sys
from importlib import import_module

# A new process inherits its parent's peak memory, so those that measure it come first.
NAMES = ("building", "study", "tuning", "glmnet")

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"No benchmark is called {unknown.pop()}; use {', '.join(NAMES)}.")
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}\n", flush=True)
        import_module(f"benchmarks.{name}").main()
