"""Timing contenders side by side, so that a noisy machine slows them all alike."""

import platform
import statistics
import time
from pathlib import Path


def race(contenders, *, rounds=15, seconds=0.3, clock=time.process_time):
    """Return each contender's rate in every round.

    A contender is a function that does some work and returns how many units it did. They take
    turns, and a first round that fills caches is thrown away.
    """
    rates = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, work in contenders.items():
            units, start = 0, clock()
            while (spent := clock() - start) < seconds:
                units += work()
            rates[name].append(units / spent)
    return {name: measured[1:] for name, measured in rates.items()}


def ratio(rates, ours, theirs):
    """Return the median, lowest and highest of the ratios within each round, as text."""
    ratios = [a / b for a, b in zip(rates[ours], rates[theirs], strict=True)]
    return f"{statistics.median(ratios):.2f}x ({min(ratios):.2f}-{max(ratios):.2f})"


def print_rates(rates, unit):
    for name, measured in rates.items():
        print(f"{name:<36}{statistics.median(measured):>14,.0f} {unit} a second")


def machine():
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    cpu = f"{len(names)} x {names[0]}" if names else platform.processor()
    return f"{cpu}, {platform.python_implementation()} {platform.python_version()}"
