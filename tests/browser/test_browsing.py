"""The browsing page. Each test runs on the atlas, opened from disk, and on the explorer."""

import json
import re
import shutil
from collections import Counter
from itertools import permutations
from pathlib import Path
from typing import Any

import pytest
from pages import (
    FIXTURES,
    MARKUP,
    PHONE,
    SHORT_RUN_FLAGS,
    CreateResults,
    OpenPage,
    Row,
    RunCommand,
    ServeDirectory,
    expect_cards,
    has_horizontal_overflow,
    read_table,
    run_script,
    search_for,
)
from playwright.sync_api import Page, expect

# Evaluates `texts.map(...)` on a second copy of the page's source, which is faster than typing.
SOURCE_SCRIPT = """async (texts) => {
  let source;
  if (location.protocol === "file:") {
    const { loadData } = await import("#atlas/load-data.js");
    const { createStaticSource } = await import("#atlas/static-source.js");
    source = createStaticSource(await loadData("index"), loadData);
  } else {
    const { createServerSource, requestApi } = await import("#explorer/server-source.js");
    source = createServerSource((await (await requestApi("collections")).json())[0], []);
  }
  const findEntry = async (text) => (await source.findEntry(text, []))?.entry;
  return Promise.all(texts.map(async (text) => EXPRESSION));
}"""


@pytest.fixture(params=["atlas", "explorer"])
def open_results(
    request: pytest.FixtureRequest,
    open_page: OpenPage,
    serve_directory: ServeDirectory,
    rulespace: RunCommand,
) -> OpenPage:
    """Opens a result directory, with its entries in the order of its table."""

    def open_directory(directory: Path, **options: Any) -> Page:
        path = directory / "atlas" / "index.html"
        if request.param == "atlas" and not path.exists():
            rulespace("atlas", directory)
        url = path.as_uri() if request.param == "atlas" else serve_directory(directory)
        page = open_page(f"{url}#sort=rule", **options)
        expect(page.locator("#grid .card").first).to_be_visible()
        return page

    return open_directory


def find_rules(page: Page, texts: list[str]) -> list[str | None]:
    script = SOURCE_SCRIPT.replace("EXPRESSION", "(await findEntry(text))?.rule")
    return list(page.evaluate(script, texts))


def expect_search_results(page: Page, rules: dict[str, str]) -> None:
    """Types each key of `rules`, which must open its value."""
    for text, rule in rules.items():
        search_for(page, text)
        expect(page.locator("#rule[open] #rule-name")).to_have_text(rule)
        page.keyboard.press("Escape")


def test_filters_and_sorting_match_the_table_and_are_kept_in_the_address(
    open_results: OpenPage, sweep_directory: Path, rules: list[Row]
) -> None:
    page = open_results(sweep_directory)
    chasing = [row for row in rules if row["outcome"] == "chasing"]
    expect(page.locator("#totals [data-outcome=chasing] strong")).to_have_text(str(len(chasing)))
    page.click("#totals [data-outcome=chasing]")
    expect_cards(page, chasing)
    page.select_option("#agreement", "all")
    expect_cards(page, [row for row in chasing if row["agreement"] == "1"])
    page.go_back()
    page.go_back()
    expect(page.locator("#count")).to_have_text("104 rules")

    page.select_option("#symmetry", "symmetric")
    page.select_option("#sort", "drift_speed")
    page.select_option("#order", "descending")
    page.reload()
    symmetric = [row for row in rules if row["symmetric"] == "true"]
    expect_cards(page, sorted(symmetric, key=lambda row: -float(row["drift_speed"])))


def test_search_results_obey_the_sort_and_the_filters(
    open_results: OpenPage, sweep_directory: Path, rules: list[Row]
) -> None:
    page = open_results(sweep_directory)
    page.select_option("#symmetry", "symmetric")
    page.select_option("#sort", "drift_speed")
    page.fill("#search", "n3r")
    symmetric = [row for row in rules if row["symmetric"] == "true"]
    hidden_count = len(rules) - len(symmetric)
    expect(page.locator("#count")).to_contain_text(f"The filters hide {hidden_count} rules")
    expect_cards(page, sorted(symmetric, key=lambda row: float(row["drift_speed"])))


def test_tags_filter_the_grid_at_phone_width(
    open_results: OpenPage, sweep_directory: Path, rules: list[Row]
) -> None:
    def select_rules(*tags: str) -> list[Row]:
        return [row for row in rules if set(tags) <= set(row["behaviours"].split())]

    page = open_results(sweep_directory, viewport=PHONE)
    totals = Counter(tag for row in rules for tag in row["behaviours"].split())
    assert sorted(page.locator("#tags button:visible").all_inner_texts()) == sorted(
        f"{tag} {total}" for tag, total in totals.items()
    )
    assert not has_horizontal_overflow(page)
    rule = max(rules, key=lambda row: len(row["behaviours"].split()))
    tags = rule["behaviours"].split()
    first, second = sorted(tags, key=totals.__getitem__)[:2]
    page.click(f"[data-tag={first}]")
    expect_cards(page, select_rules(first))
    page.click(f"[data-tag={second}]")
    expect_cards(page, select_rules(first, second))
    expect(page.locator("#tags [aria-pressed=true]")).to_have_count(2)
    page.click("#clear")
    expect(page.locator("#count")).to_have_text("104 rules")
    page.click("#view-plot")
    expect(page.locator("#plot")).to_be_visible()
    assert not has_horizontal_overflow(page)
    page.go_back()
    page.go_back()

    card = page.locator(f".card[data-rule={rule['rule']}]")
    expect(card.locator(".tags > span")).to_have_text(tags)
    card.click()
    expect(page.locator("#rule-summary .tags > span")).to_have_text(tags)
    for run in read_table(sweep_directory / "runs.csv"):
        if run["rule"] == rule["rule"]:
            run_tags = page.locator(f"#seeds [data-seed='{run['seed']}'] .tags > span")
            expect(run_tags).to_have_text(run["behaviours"].split())
    page.wait_for_selector("#world[data-step]")
    expect(page.locator("#play")).to_have_text("Play")
    assert not has_horizontal_overflow(page, "#rule")


def test_the_animated_run_lacks_the_fewest_of_its_rules_tags(
    open_results: OpenPage, sweep_directory: Path, rules: list[Row]
) -> None:
    expression = "(await source.getDetails(await findEntry(text))).seed"
    script = SOURCE_SCRIPT.replace("EXPRESSION", expression)
    seeds = open_results(sweep_directory).evaluate(script, [row["rule"] for row in rules])
    all_runs = read_table(sweep_directory / "runs.csv")
    for rule, seed in zip(rules, seeds, strict=True):
        missing_counts = {
            run["seed"]: len(set(rule["behaviours"].split()) - set(run["behaviours"].split()))
            for run in all_runs
            if (run["rule"], run["outcome"]) == (rule["rule"], rule["outcome"])
        }
        assert missing_counts[seed] == min(missing_counts.values()), rule["rule"]


def test_adaptive_seeds_list_each_rules_own_runs_and_certainty(
    open_results: OpenPage, create_results: CreateResults
) -> None:
    directory = create_results(f"sweep --colours 2 --max-seeds 12 {SHORT_RUN_FLAGS}")
    rules, all_runs = read_table(directory / "rules.csv"), read_table(directory / "runs.csv")
    assert len({row["runs"] for row in rules}) > 1

    page = open_results(directory)
    page.locator("#grid .card").first.click()
    for rule in rules:
        expect(page.locator("#command")).to_contain_text(f"run {rule['rule']} ")
        outcomes = [run["outcome"] for run in all_runs if run["rule"] == rule["rule"]]
        assert page.locator("#seeds .label").all_text_contents() == outcomes
        assert page.text_content("#means-heading") == f"Means over {rule['runs']} seeds"
        certainty = page.inner_text("#rule-summary .quiet").split("certainty ")[1].split()[0]
        assert float(certainty) == pytest.approx(float(rule["certainty"]), abs=1e-4)
        page.keyboard.press("ArrowRight")


def test_the_totals_of_a_scan_of_release_0_2_0_follow_the_chosen_friction(
    open_results: OpenPage, tmp_path: Path
) -> None:
    directory = shutil.copytree(FIXTURES / "release-0.2.0" / "scan", tmp_path / "scan")
    page, rules = open_results(directory), read_table(directory / "rules.csv")
    expect(page.locator("#tags")).to_be_hidden()
    for friction in ("", "0.9", "0.98"):
        page.select_option("#varied-0", friction)
        selected = [row for row in rules if friction in ("", row["friction"])]
        expect_cards(page, selected)
        counts = Counter(row["outcome"] for row in selected)
        totals = [str(counts[name]) for name in ("frozen", "chasing", "chaotic", "gliders")]
        expect(page.locator("#totals strong")).to_have_text(totals)
    page.locator("#grid .card").last.click()
    page.wait_for_selector("#world[data-step]")
    expect(page.locator("#seeds .label")).to_have_text(["chasing", "chasing"])
    expect(page.locator("#rule-summary")).not_to_contain_text("certainty")


def test_search_agrees_with_brute_force_on_every_matrix(
    open_results: OpenPage, sweep_directory: Path
) -> None:
    def permute_colours(number: int, order: tuple[int, ...]) -> int:
        return sum((number >> k & 1) << (3 * order[k // 3] + order[k % 3]) for k in range(9))

    orders = list(permutations(range(3)))
    expected = [f"n3r{min(permute_colours(n, order) for order in orders)}" for n in range(512)]
    page = open_results(sweep_directory)
    assert find_rules(page, [f"n3r{number}" for number in range(512)]) == expected
    texts = [" N3R201 ", "201", "201 --colours 3", "n3w1_-1_-1_1_-1_-1_1_1_-1"]
    assert find_rules(page, texts) == ["n3r105"] * 4
    expect_search_results(page, {"rule 201": "n3r105"})
    expect(page.locator("#count")).to_contain_text("rule 201 is n3r105 with its colours renamed")
    search_for(page, "n3r512")
    expect(page.locator("#count")).to_contain_text("Nothing matches")


def test_every_elementary_number_finds_its_class(
    open_results: OpenPage, create_results: CreateResults
) -> None:
    def find_smallest_equivalent(number: int) -> int:
        mirrored = sum((number >> k & 1) << int(f"{k:03b}"[::-1], 2) for k in range(8))
        inverted = [int(f"{n ^ 255:08b}"[::-1], 2) for n in (number, mirrored)]
        return min(number, mirrored, *inverted)

    page = open_results(create_results("sweep --family elementary --seeds 1 --size 17 --steps 20"))
    expected = [f"W{find_smallest_equivalent(number)}" for number in range(256)]
    assert find_rules(page, [str(number) for number in range(256)]) == expected
    assert find_rules(page, ["rule110", "Rule 137", "W137"]) == ["W110"] * 3
    expect_search_results(page, {"137": "W110", "16": "W2"})


def test_life_is_found_by_any_spelling(
    open_results: OpenPage, create_results: CreateResults
) -> None:
    page = open_results(create_results("sweep B3/S23 B36/S238 --seeds 1 --size 24 --steps 300"))
    assert find_rules(page, ["23/3", "s32b3", "life", "B0123478/S01234678"]) == ["B3/S23"] * 4
    expect_search_results(page, {"Game of Life": "B3/S23", "B3 / S23": "B3/S23"})


def test_the_animation_advances_and_its_command_replays_a_stored_run(
    open_results: OpenPage, sweep_directory: Path, program: Path, tmp_path: Path
) -> None:
    page = open_results(sweep_directory, reduced_motion="no-preference")
    expect(page.locator("#grid img").first).to_be_visible()
    search_for(page, "n3r201")
    expect(page.locator("#world")).to_have_attribute("data-step", re.compile("^[1-9]"))
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    pictures = set()
    for index in (10, 20):
        page.locator("#scrub").fill(str(index))
        expect(page.locator("#world")).to_have_attribute("data-step", str(10 * index))
        pictures.add(page.locator("#world").evaluate("canvas => canvas.toDataURL()"))
    assert len(pictures) == 2

    expect(page.locator("#matrix td")).to_have_count(9)
    expect(page.locator("#command")).to_contain_text("rulespace run n3r105")
    row = run_script(program, page.inner_text("#command"), tmp_path).splitlines()[1]
    assert row in (sweep_directory / "runs.csv").read_text().splitlines()
    expect(page.locator("#other-dynamics")).to_be_hidden()


def test_a_3d_animation_dims_its_far_particles(
    open_results: OpenPage, create_results: CreateResults
) -> None:
    # The pixels inside a disc equal their neighbours, and those on an antialiased edge do not.
    script = """canvas => {
      const { width, height } = canvas;
      const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer);
      const isInside = (pixel, i) => [1, 2, width, 2 * width].every((k) => pixels[i + k] === pixel);
      return new Set(pixels.filter((pixel, i) => pixel >>> 24 === 255 && isInside(pixel, i))).size;
    }"""  # noqa: E501
    page = open_results(
        create_results("sweep n1r1 --seeds 1 --particles 30 --steps 0 --vary dimensions=2,3")
    )
    colour_counts = []
    for card in page.locator("#grid .card").all():
        card.click()
        page.wait_for_selector("#world[data-step]")
        page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))")
        colour_counts.append(page.locator("#world").evaluate(script))
        page.keyboard.press("Escape")
    assert colour_counts[0] == 2, "the background and the one colour"
    assert colour_counts[1] > 10


def test_the_keyboard_opens_the_next_rule_with_nothing_of_the_previous(
    open_results: OpenPage, sweep_directory: Path, rules: list[Row]
) -> None:
    page = open_results(sweep_directory, viewport={"width": 1000, "height": 500})
    page.keyboard.press("/")
    expect(page.locator("#search")).to_be_focused()
    page.locator("#grid .card").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#rule-name")).to_have_text(rules[1]["rule"])
    page.wait_for_selector("#world[data-step]")

    dialog = page.locator("#rule")
    assert dialog.evaluate("dialog => { dialog.scrollTop = 200; return dialog.scrollTop; }") == 200
    page.evaluate("""() => new MutationObserver(() => {
      const [canvas, dialog] = ["world", "rule"].map((id) => document.getElementById(id));
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const command = document.getElementById("command").textContent;
      window.atHeading = { command, hasPicture: data.some(Boolean), scroll: dialog.scrollTop };
    }).observe(document.getElementById("rule-name"), { childList: true })""")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#command")).to_contain_text(f"run {rules[2]['rule']} ")
    assert page.evaluate("atHeading") == {"command": "", "hasPicture": False, "scroll": 0}
    assert dialog.evaluate("dialog => dialog.scrollTop") == 0
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()


def test_a_plot_marker_counts_its_points_and_leads_to_them(
    open_results: OpenPage, sweep_directory: Path, rules: list[Row]
) -> None:
    page = open_results(sweep_directory)
    page.click("#view-plot")
    expect(page.locator("#plot")).to_have_attribute("aria-label", re.compile("mean drift_speed"))
    page.select_option("#x", "class_size")
    page.select_option("#y", "chasing_pairs")
    page.wait_for_selector("#plot[aria-busy=false]")
    groups = Counter((row["class_size"], row["chasing_pairs"]) for row in rules)
    assert max(groups.values()) > 10
    counts = []
    for _ in groups:
        page.press("#plot", "ArrowRight")
        counts.append(int(page.get_attribute("#plot-tip .card", "data-count") or 1))
    assert sorted(counts) == sorted(groups.values())
    assert counts[-1] > 1
    page.press("#plot", "Enter")
    expect(page.locator("#grid .card")).to_have_count(counts[-1])

    page.click("#clear")
    page.click("#view-plot")
    page.select_option("#x", "drift_speed")
    page.fill("#search", "n3r105")
    page.wait_for_selector("#plot[aria-busy=false]")
    page.press("#plot", "ArrowRight")
    expect(page.locator("#plot-tip .card")).to_contain_text("mean drift_speed")
    page.locator("#plot-ring").click(force=True)
    expect(page.locator("#rule-name")).to_have_text("n3r105")


def test_markup_stays_text_and_another_dynamics_version_is_marked(
    open_results: OpenPage, rulespace: RunCommand, tmp_path: Path
) -> None:
    directory, list_path = tmp_path / MARKUP, tmp_path / f"{MARKUP}.txt"
    list_path.write_text(f"# {MARKUP}\nn2r2\n")
    rulespace(f"sweep --seeds 1 {SHORT_RUN_FLAGS} --rules", list_path, "--out", directory)
    manifest = json.loads((directory / "manifest.json").read_text())
    manifest["dynamics_version"] = 0
    manifest["rules"]["sampled_from"] = f"</script>{MARKUP}"
    (directory / "manifest.json").write_text(json.dumps(manifest))

    page = open_results(directory)
    expect(page.locator("#title")).to_have_text(MARKUP)
    expect(page.locator("#notes")).to_contain_text(f"</script>{MARKUP}")
    expect(page.locator("#other-dynamics")).to_be_visible()
    search_for(page, MARKUP)
    expect(page.locator("#count")).to_contain_text("Nothing matches")
    page.reload()
    expect(page.locator("#search")).to_have_value(MARKUP)
    assert page.evaluate("window.ran") is None


def test_a_field_guide_gives_commands_that_work_in_any_directory(
    open_results: OpenPage, create_results: CreateResults, program: Path, tmp_path: Path
) -> None:
    directory = create_results("census floating-life --particles 200 --steps 3000 --worlds 3")
    species = read_table(directory / "species.csv")
    gliders = [row for row in species if row["kind"] == "glider"]
    fastest = max(gliders, key=lambda row: float(row["speed"]))

    page = open_results(directory)
    expect(page.locator("#symmetry")).to_be_hidden()
    page.click("[data-outcome=glider]")
    expect(page.locator("#grid .card")).to_have_count(len(gliders))
    page.select_option("#sort", "speed")
    page.select_option("#order", "descending")
    expect(page.locator("#grid .card").first).to_have_attribute("data-rule", fastest["species"])
    search_for(page, "glider")
    expect(page.locator("#rule-name")).to_have_text("m4-acca")

    [row] = [row for row in species if row["species"] == "m4-acca"]
    first_seen = f"First seen in the world of seed {row['first_seed']}."
    expect(page.locator("#first-seed")).to_have_text(first_seen)
    expect(page.locator("#step")).to_contain_text("run alone, step")

    command = f"{page.inner_text('#command')} --steps=100 --frames=2 --pixels=64"
    stored = f"rulespace run --start {directory / row['specimen']} --steps=100 --save=stored.json"
    run_script(program, f"{command} --save=copied.json && {stored}", tmp_path)
    assert (tmp_path / "copied.json").read_bytes() == (tmp_path / "stored.json").read_bytes()
    assert [path.name for path in tmp_path.glob("*.gif")] == ["m4-acca.gif"]

    gear = next(row for row in species if row["kind"] == "gear" and row["probed"] == "1")
    page.keyboard.press("Escape")
    search_for(page, gear["species"])
    expect(page.locator("#gaits")).to_contain_text("Spins in place in 1 of 1 specimen")
