"""Queries of the five-colour census by the command, beside pandas."""

import statistics
import sys
from collections.abc import Iterator

from .timing import ROOT, Row, compare_speed, format_number, run_rulespace, run_shell

DIRECTORY = ROOT / "data/binary-5"
REPEAT_COUNT = 3
PANDAS_SCRIPT = """import sys, pandas
rules = pandas.read_csv(sys.argv[1])
print(rules[rules.outcome == "gliders"].nlargest(20, "glider_speed").to_csv())"""


def time_query(arguments: str) -> float:
    return statistics.median(run_rulespace(arguments).cpu_seconds for _ in range(REPEAT_COUNT))


def compare_with_pandas() -> Iterator[Row]:
    peer = f"""'{sys.executable}' -c '{PANDAS_SCRIPT}' '{DIRECTORY}/rules.csv.gz'"""
    peer_time = statistics.median(run_shell(peer).cpu_seconds for _ in range(REPEAT_COUNT))
    own_time = time_query(f'top "{DIRECTORY}" --where gliders --by glider_speed')
    yield compare_speed("`top --by` on `data/binary-5`", own_time, "pandas", peer_time, "s", 2)
    for command in "similar n5r0 --in", "neighbours n5r0 --in":
        seconds = time_query(f'{command} "{DIRECTORY}"')
        yield Row(f"`{command.split()[0]}` there", f"{format_number(seconds)} s", "", "", "", None)
