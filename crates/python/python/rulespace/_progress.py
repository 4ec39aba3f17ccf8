"""Progress bars for long calls."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeAlias

Progress: TypeAlias = bool | Callable[[int, int], None] | None


@contextmanager
def open_progress(progress: Progress) -> Iterator[Callable[[str, int, int, str], None]]:
    """Yields a callback of `(unit, done, total, note)`. Each unit is a phase, with its own bar."""
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    bars: dict[str, Any] = {}

    with ExitStack() as open_bar:

        def report_progress(unit: str, done: int, total: int, note: str) -> None:
            if callable(progress):
                progress(done, total)
            elif progress:
                if unit not in bars:
                    from tqdm import tqdm

                    open_bar.close()
                    # `initial` keeps resumed work out of the rate.
                    bar = tqdm(total=total, initial=done, unit=f" {unit}", delay=1, smoothing=0.05)
                    bars[unit] = open_bar.enter_context(bar)
                # With adaptive seeds the total is an estimate, which changes.
                bars[unit].total = total
                bars[unit].set_postfix_str(note, refresh=False)
                bars[unit].update(done - bars[unit].n)

        yield report_progress


def advance_in_chunks(advance_chunk: Callable[[int], int], steps: int, progress: Progress) -> None:
    """Calls `advance_chunk`, which returns the steps that it took, until `steps` are taken."""
    if steps < 0:
        raise ValueError(f"steps: expected 0 or more, got {steps}")
    done = advance_chunk(steps)
    if done < steps:
        with open_progress(progress) as on_progress:
            while done < steps:
                done += advance_chunk(steps - done)
                on_progress("steps", done, steps, "")
