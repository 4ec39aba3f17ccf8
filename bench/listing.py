"""Listing rules beside nauty."""

from collections.abc import Iterator

from .timing import Row, compare_speed, measure_peak_bytes, run_rulespace, run_shell

NAUTY = "nauty-geng -q 6 | nauty-watercluster2 Z | nauty-vcolg -m2 -o > /dev/null"


def compare_with_nauty() -> Iterator[Row]:
    own_time = run_rulespace("list --colours 6 > /dev/null").cpu_seconds
    workload = "List the 96,928,992 six-colour classes"
    yield compare_speed(workload, own_time, "nauty", run_shell(NAUTY).cpu_seconds, "s", 2)
    small, large = (measure_peak_bytes(f"list --colours {colours}") / 1e6 for colours in (4, 6))
    baseline, ratio = f"four colours, {small:.1f} MB", large / small
    yield Row(
        "Memory of that listing",
        f"{large:.1f} MB",
        baseline,
        f"{ratio:.2f}×",
        "constant",
        ratio < 1.5,
    )
