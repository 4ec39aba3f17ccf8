"""Provides Chromium, servers, and the results that several tests browse."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from pages import (
    SHORT_RUN_FLAGS,
    CreateResults,
    OpenPage,
    Row,
    RunCommand,
    ServeDirectory,
    read_table,
)
from playwright.sync_api import Browser, Page, expect

from bench.browser import launch_browser, start_server


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    expect.set_options(timeout=20_000)
    with launch_browser() as browser:
        yield browser


@pytest.fixture
def open_page(browser: Browser) -> Iterator[OpenPage]:
    """Opens a page, which must log no error and request nothing from outside its own site."""
    errors: list[str] = []

    def open_url(url: str, **options: Any) -> Page:
        prefixes = (url.split("#")[0].removesuffix("index.html"), "data:", "blob:")
        page = browser.new_page(**{"reduced_motion": "reduce", **options})
        page.on("console", lambda it: errors.append(it.text) if it.type == "error" else None)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on(
            "request", lambda it: None if it.url.startswith(prefixes) else errors.append(it.url)
        )
        page.goto(url)
        return page

    yield open_url
    for context in browser.contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="module")
def serve_directory(program: Path) -> Iterator[ServeDirectory]:
    """Returns the URL of a directory's server, which is started once."""
    with ExitStack() as stack:
        yield cache(lambda directory: stack.enter_context(start_server(program, directory)).url)


@pytest.fixture(scope="session")
def create_results(
    rulespace: RunCommand, tmp_path_factory: pytest.TempPathFactory
) -> CreateResults:
    """Returns the result directory of a command, which is run once."""

    @cache
    def run_job(command_line: str) -> Path:
        directory = tmp_path_factory.mktemp("results")
        rulespace(f"{command_line} --out", directory)
        return directory

    return run_job


@pytest.fixture
def sweep_directory(create_results: CreateResults) -> Path:
    return create_results(f"sweep --colours 3 --seeds 3 {SHORT_RUN_FLAGS}")


@pytest.fixture
def rules(sweep_directory: Path) -> list[Row]:
    return read_table(sweep_directory / "rules.csv")
