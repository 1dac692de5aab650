"""Timing work in turns, and printing the ratios."""

import subprocess
import sys
import time
from statistics import median, quantiles


def timed(work, *args, **options):
    start = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - start


def time_command(command, env=None, statuses=(0,)):
    """Seconds that a program takes. It must end with one of these statuses."""
    start = time.perf_counter()
    ran = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=env)
    seconds = time.perf_counter() - start
    # Python also ends with 1 on an uncaught exception.
    if ran.returncode not in statuses or b"Traceback" in ran.stderr:
        sys.exit(f"{command} failed, so its time means nothing:\n{ran.stderr.decode()}")
    return seconds


def p95(times):
    return quantiles(times, n=20)[-1]


def in_turns(sides, inputs):
    """Give each input to every side before the next, so that all meet the same noise.

    A side is a function from an input to seconds. Returns each side's times, by its name.
    """
    times = {name: [] for name in sides}
    for one in inputs:
        for name, side in sides.items():
            times[name].append(side(one))
    return times


def report(title, seconds, others=None):
    """Print a figure, and its ratio to each of the `others`, which are seconds by name."""
    ratios = [
        f"{seconds / base:.2f}x {name} ({base * 1000:,.0f} ms)"
        for name, base in (others or {}).items()
    ]
    print(f"{title:<44}{seconds * 1000:>9,.0f} ms  {', '.join(ratios)}", flush=True)


def compare(title, sides, inputs):
    """Report the median of the first side against those of the others."""
    medians = {name: median(times) for name, times in in_turns(sides, inputs).items()}
    first = next(iter(sides))
    report(title, medians.pop(first), medians)
