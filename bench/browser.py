"""Starting the explorer's server, and a headless browser. The tests use these too."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[str]


@contextmanager
def start_server(program: Path, directory: Path | None = None, port: int = 0) -> Iterator[Server]:
    command = [program, "serve", "--no-open", f"--port={port}", *filter(None, [directory])]
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), stdout=pipe, stderr=pipe, text=True) as process:
        try:
            assert process.stdout and process.stderr
            if not (url := process.stdout.readline().strip()):
                raise RuntimeError(f"rulespace serve failed: {process.stderr.read()}")
            yield Server(url, process)
        finally:
            process.kill()


@contextmanager
def launch_browser() -> Iterator[Browser]:
    executable = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if executable is None:
        raise RuntimeError(f"none of {BROWSER_NAMES} is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)
