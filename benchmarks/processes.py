"""Time a script as a whole process, with its peak memory. Needs Linux."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

# The process reports its own peak: `wait4` would count the memory of its parent too.
PEAK = """print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


def cost_of(script: str, *arguments: object, repeats: int = 3) -> Cost:
    command = [sys.executable, "-c", f"import sys\n{script}\n{PEAK}", *map(str, arguments)]
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        times.append(time.perf_counter() - start)
    return Cost(statistics.median(times), int(done.stderr.split()[-1]) / 1024, done.stdout)
