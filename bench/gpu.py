"""Compares a sweep on a hardware GPU with JAX on that GPU, and its files with the CPU's."""

import csv
import importlib.util
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .timing import ROOT, RULESPACE, Row, compare_speed, format_number, run_shell

RUN_COUNT = 10_000
# Its speed depends on the size of its batch, so the best of these is taken.
JAX_WORLD_COUNTS = 256, 512, 1024, 2048, 4096


def compare_with_jax() -> Iterator[Row]:
    devices = csv.DictReader(run_shell(f'"{RULESPACE}" devices').output.splitlines())
    names = [
        device["name"]
        for device in devices
        if device["exact"] == "true" and device["kind"] not in ("cpu", "software")
    ]
    if not names:
        print("skipping gpu: there is no exact hardware GPU", file=sys.stderr)
        return

    sweep = f'"{RULESPACE}" sweep --colours 5 --sample {RUN_COUNT} --seeds 1'
    seconds, files = {}, {}
    for device in ("gpu", "cpu"):
        with tempfile.TemporaryDirectory() as output:
            seconds[device] = run_shell(f'{sweep} --device {device} --out "{output}"').wall_seconds
            files[device] = {path.name: path.read_bytes() for path in Path(output).iterdir()}
    is_identical = files["gpu"] == files["cpu"]
    yield Row(
        f"{RUN_COUNT:,} five-colour runs on {names[0]}",
        f"{format_number(seconds['gpu'])} s, {'identical' if is_identical else 'different'} files",
        f"all CPU cores, {format_number(seconds['cpu'])} s",
        f"{format_number(seconds['cpu'] / seconds['gpu'])}×",
        "identical files",
        is_identical,
    )

    if not importlib.util.find_spec("jax"):
        print("skipping JAX: install it in .venv, with support for this GPU", file=sys.stderr)
        return
    peer = f'"{sys.executable}" "{ROOT}/bench/peers/jax_chase.py"'
    peer_rate = max(float(run_shell(f"{peer} {count}").output) for count in JAX_WORLD_COUNTS)
    yield compare_speed(
        "One of those runs, start-up, measuring and writing included",
        seconds["gpu"] / RUN_COUNT * 1e6,
        "JAX, steps alone",
        1e6 / peer_rate,
        "µs",
        2,
    )
