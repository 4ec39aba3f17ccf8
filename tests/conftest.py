"""Provides the built command, whose path RULESPACE can override."""

import os
import signal
import subprocess
from pathlib import Path

import pytest


def pytest_configure():
    """A shell starts a background job with SIGINT ignored, and several tests send it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def program() -> Path:
    default_path = Path(__file__).parents[1] / "target" / "debug" / "rulespace"
    path = Path(os.environ.get("RULESPACE", default_path)).resolve()
    assert path.is_file(), f"{path} is missing: run cargo build, or set RULESPACE"
    return path


@pytest.fixture(scope="session")
def rulespace(program):
    """Runs the command, which must succeed. Only `command_line` is split at spaces."""

    def run_command(command_line, *arguments):
        process = subprocess.run(
            [program, *command_line.split(), *arguments], capture_output=True, text=True
        )
        assert process.returncode == 0, process.stderr
        return process.stdout

    return run_command
