"""The pages about the results agree with the data and the notebooks."""

import gzip
import json
import re
from pathlib import Path

from notebooks.mutations import find_neighbour_rows

ROOT = Path(__file__).parents[1]


def test_the_data_readme_defines_every_column():
    defined = set(re.findall(r"`(\w+)`", (ROOT / "data/README.md").read_text("utf-8")))
    columns = set()
    for path in ROOT.glob("data/**/*.csv*"):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as table:
            columns.update(table.readline().strip().split(","))
    assert len(columns) > 80
    assert columns - defined == set()


def read_outputs(notebook):
    cells = json.loads(notebook.read_text("utf-8"))["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    texts = [output.get("text") or output["data"]["text/plain"] for output in outputs]
    return "\n".join(map("".join, texts))


def test_each_finding_is_printed_by_the_notebook_that_its_section_names():
    sections = (ROOT / "docs/findings.md").read_text("utf-8").split("\n## ")[1:]
    assert len(sections) >= 5
    for section in sections:
        [name] = set(re.findall(r"notebooks/[\w-]+\.ipynb", section))
        output = read_outputs(ROOT / name)
        # Shares, intervals and means; small integers would match anything.
        numbers = re.findall(r"\d+\.\d+%?(?: ± [\d.]*\d)?|\d+,\d{3}|\d+ of \d+", section)
        assert numbers
        assert [number for number in numbers if number not in output] == [], name


def test_the_notebooks_neighbours_are_those_of_the_command(rulespace):
    rules = rulespace("list --colours 4").split()
    neighbours = find_neighbour_rows(rules)
    for index in range(0, len(rules), 301):
        rows = [line.split(",") for line in rulespace("neighbours", rules[index]).split()[1:]]
        expected = {4 * int(row) + int(column): canonical for _, canonical, row, column in rows}
        assert {entry: rules[row] for entry, row in enumerate(neighbours[index])} == expected
