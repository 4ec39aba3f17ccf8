"""Helpers of the browser tests."""

import csv
import gzip
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, expect

Row = dict[str, str]
RunCommand = Callable[..., str]
OpenPage = Callable[..., Page]
CreateResults = Callable[[str], Path]
ServeDirectory = Callable[[Path | None], str]

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "crates" / "rulespace" / "tests" / "fixtures"
SHORT_RUN_FLAGS = "--particles 30 --steps 400 --window 80 --still-distance 2"
MARKUP = """<script>window.ran=1<\\script> "double" 'single' <img src=x onerror=window.ran=1>"""
PHONE = {"width": 360, "height": 740}


def read_table(path: Path) -> list[Row]:
    contents = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return list(csv.DictReader(contents.decode().splitlines()))


def run_script(program: Path, script: str, directory: Path) -> str:
    """Runs a command that was copied from a page, as a shell would."""
    environment = {**os.environ, "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.check_output(script, shell=True, cwd=directory, env=environment, text=True)


def search_for(page: Page, text: str) -> None:
    page.fill("#search", text)
    page.press("#search", "Enter")


def expect_cards(page: Page, rules: list[Row]) -> None:
    assert 0 < len(rules) <= 96, "one page of the grid must hold them"
    expect(page.locator("#grid .name")).to_have_text([row["rule"] for row in rules])


def has_horizontal_overflow(page: Page, selector: str = "html") -> bool:
    return bool(page.locator(selector).evaluate("view => view.scrollWidth > view.clientWidth"))
