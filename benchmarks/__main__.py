"""`python -m benchmarks [NAME [ARGUMENT ...]]` runs one benchmark, or all of them."""

import pkgutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import machine

NAMES = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if not module.ispkg and module.name not in ("__main__", "harness")
]

if __name__ == "__main__":
    chosen, arguments = sys.argv[1:2] or NAMES, sys.argv[2:]
    if chosen[0] not in NAMES:
        sys.exit(f"choose one of: {', '.join(NAMES)}")
    print(machine(), flush=True)
    runs = [subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]) for name in chosen]
    sys.exit(max(abs(run.returncode) for run in runs))
