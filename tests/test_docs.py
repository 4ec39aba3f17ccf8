"""Runs the Python examples of each page, in order, as one session in a temporary directory."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# An example that needs a real cluster follows the comment "not run", and is only compiled.
EXAMPLE = re.compile(r"^(<!-- not run -->\n)?```python\n(.*?)^```", re.M | re.S)
# Commands that make the files which a page's examples read.
SETUP_COMMANDS = {
    "pictures.md": [
        "run n3r105 --steps 200 --png chase.png --gif chase.gif --trajectory chase.xyz",
        "run n3r105 --steps 200 --trajectory chase.gsd",
    ]
}
PAGES = [
    page
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("data/*.md")])
    if EXAMPLE.search(page.read_text("utf-8"))
]


def test_every_python_code_block_is_collected():
    assert {"python.md", "cluster.md", "pictures.md"} <= {page.name for page in PAGES}
    sources = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("data/**/*.md")]
    block_count = sum(page.read_text("utf-8").count("```py") for page in sources)
    assert sum(len(EXAMPLE.findall(page.read_text("utf-8"))) for page in PAGES) == block_count


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run(page, rulespace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").symlink_to(ROOT / "data")
    for command in SETUP_COMMANDS.get(page.name, []):
        rulespace(command)
    examples = EXAMPLE.findall(page.read_text("utf-8"))
    for _, code in examples:
        compile(code, page.name, "exec")
    session = "\n".join(code for not_run, code in examples if not not_run)
    process = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", session],
        env={**os.environ, "MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
