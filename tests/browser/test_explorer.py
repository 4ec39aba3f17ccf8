"""What only the explorer does: live worlds, and the links that need a server."""

import csv
import io
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from pages import (
    MARKUP,
    PHONE,
    ROOT,
    OpenPage,
    RunCommand,
    ServeDirectory,
    expect_cards,
    has_horizontal_overflow,
    read_table,
    run_script,
    search_for,
)
from PIL import Image
from playwright.sync_api import Page, expect

from bench.browser import start_server


@pytest.fixture
def url(serve_directory: ServeDirectory) -> str:
    return serve_directory(None)


def expect_step(page: Page, step: int) -> None:
    expect(page.locator("#live-world")).to_have_attribute("data-step", str(step))


def run_to_step(page: Page, step: int) -> None:
    page.fill("#run-to", str(step))
    page.press("#run-to", "Enter")
    expect_step(page, step)


def start_rule(page: Page, text: str) -> None:
    page.fill("#rule-text", text)
    page.press("#rule-text", "Enter")


def download_file(page: Page, button: str) -> bytes:
    with page.expect_download() as download:
        page.click(button)
    return download.value.path().read_bytes()


def read_picture(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.locator("#live-world").screenshot())).convert("RGB")


def test_a_world_plays_pauses_steps_zooms_and_is_measured(open_page: OpenPage, url: str) -> None:
    page = open_page(f"{url}#watch=n3r105", reduced_motion="no-preference")
    canvas = page.locator("#live-world")
    expect(canvas).to_have_attribute("data-step", re.compile("^[1-9]"))
    page.select_option("#live-speed", "16")
    expect(page).to_have_url(f"{url}#watch=n3r105&speed=16")
    expect(page.locator("#live-outcome .label")).to_have_text(re.compile("chasing|chaotic|gliders"))
    expect(page.locator("#charts .value")).to_have_text([re.compile(r"\d")] * 3)

    canvas.press("Space")
    expect(page.locator("#live-play")).to_have_text("Play")
    step = int(canvas.get_attribute("data-step") or "")
    canvas.press(".")
    expect_step(page, step + 1)
    pictures = []
    for key in ("0", "+", "ArrowRight", "0"):
        canvas.press(key)
        pictures.append(canvas.evaluate("canvas => canvas.toDataURL()"))
    assert len(set(pictures)) == 3 and pictures[0] == pictures[3]
    canvas.press("r")
    expect_step(page, 0)


def test_edits_reach_the_address_and_saved_files_match_the_command(
    open_page: OpenPage, url: str, program: Path, tmp_path: Path
) -> None:
    def run_command(script: str) -> bytes:
        run_script(program, f"{script} --save out.json --overwrite", tmp_path)
        return (tmp_path / "out.json").read_bytes()

    page = open_page(f"{url}#watch=n3r105&seed=7&set.particles=40")
    expect_step(page, 0)
    run_to_step(page, 10_000)
    expected = run_command("rulespace run n3r105 --seed 7 --particles 40")
    assert download_file(page, "#save-state") == expected

    # The first entry is the lowest bit of the rule's number.
    page.locator("#live-matrix button").first.click()
    expect(page).to_have_url(f"{url}#watch=n3r104&seed=7&set.particles=40")
    page.locator("#slider-friction").fill("0.9")
    expect(page).to_have_url(f"{url}#watch=n3r104&seed=7&set.friction=0.9&set.particles=40")
    run_to_step(page, 10_100)
    (tmp_path / "saved.json").write_bytes(download_file(page, "#save-state"))
    run_to_step(page, 10_600)
    expected = run_command("rulespace run --start saved.json --steps 500")
    assert download_file(page, "#save-state") == expected
    page.click("#show-command")
    expect(page.locator("#live-command")).to_contain_text("--friction=0.9")
    assert run_command(page.inner_text("#live-command")) == expected
    assert Image.open(io.BytesIO(download_file(page, "#save-gif"))).n_frames == 150  # type: ignore[attr-defined]

    page.go_back()
    expect(page.locator("#setting-friction")).to_have_value("0.98")
    page.go_back()
    expect(page.locator("#rule-text")).to_have_value("n3r105")
    expect_step(page, 10_600)
    page.fill("#setting-seed", "8")
    page.press("#setting-seed", "Enter")
    expect_step(page, 0)


def test_every_kind_of_world_is_drawn_at_phone_width(open_page: OpenPage, url: str) -> None:
    def check_world() -> None:
        expect_step(page, 0)
        run_to_step(page, 30)
        colours = read_picture(page).getcolors(1 << 24) or []
        # The engine's first colour is red, which the page around the world does not use.
        assert sum(n for n, (r, g, b) in colours if r > 150 and g < 60 and b < 60) > 20  # type: ignore[misc]
        assert not has_horizontal_overflow(page)

    page = open_page(f"{url}#watch=n3r105&set.particles=100", viewport=PHONE)
    check_world()
    for name, value in [("law", "mohr"), ("law", "hunar"), ("law", "yashin"), ("dimensions", "3")]:
        page.select_option(f"#setting-{name}", value)
        expect(page).to_have_url(re.compile(f"set.{name}={value}"))
        page.click("#restart")
        check_world()
    page.click("#evolve")
    check_world()
    expect(page.locator("#genomes a").first).to_have_text("n3r105")
    for text in ("floating-life", "Game of Life", "W110"):
        start_rule(page, text)
        check_world()


def test_a_bad_rule_is_explained_and_the_world_runs_on(open_page: OpenPage, url: str) -> None:
    page = open_page(f"{url}#watch=n3r512")
    expect(page.locator("#watch-error")).to_contain_text("rule number too large")
    page.fill("#rule-text", "0.5 -1\n1 0.25")
    page.select_option("#signs", "weights")
    page.press("#rule-text", "Enter")
    expect(page.locator("#rule-text")).to_have_value("n2w0.5_-1_1_0.25")
    expect(page.locator("#watch-error")).to_be_hidden()
    run_to_step(page, 10)

    start_rule(page, MARKUP)
    expect(page.locator("#watch-error")).to_contain_text("<script>")
    expect(page.locator("#rule-text")).to_have_value(MARKUP)
    page.fill("#setting-particles", "1000000")
    page.press("#setting-particles", "Enter")
    expect(page.locator("#watch-error")).to_contain_text("at most 100000 particles")
    expect(page.locator("#setting-particles")).to_have_value("200")
    run_to_step(page, 20)
    assert page.evaluate("window.ran") is None


def test_a_lost_connection_is_reported_and_the_world_reopens(
    open_page: OpenPage, program: Path
) -> None:
    with start_server(program) as server:
        page = open_page(f"{server.url}#watch=n3r105&set.friction=0.9")
        expect_step(page, 0)
        run_to_step(page, 10)
    expect(page.locator("#connection-lost")).to_contain_text("connection to the server is lost")
    with start_server(program, port=urlsplit(server.url).port or 0):
        page.click("#reconnect")
        expect_step(page, 0)
        expect(page.locator("#connection-lost")).to_be_hidden()
        expect(page.locator("#setting-friction")).to_have_value("0.9")


def test_the_published_results_lead_to_neighbours_similar_rules_and_a_live_world(
    open_page: OpenPage, url: str, rulespace: RunCommand
) -> None:
    directory = ROOT / "data" / "binary-3"
    page = open_page(f"{url}#q=n3r201", viewport=PHONE)
    page.click("#suggestions >> text=Open it in")
    expect(page.locator("#rule-name")).to_have_text("n3r105")
    page.click("#neighbours a:first-child")
    neighbour = next(csv.DictReader(rulespace("neighbours n3r105").splitlines()))
    expect(page.locator("#rule-name")).to_have_text(neighbour["canonical"])
    page.go_back()
    expect(page.locator("#rule-name")).to_have_text("n3r105")
    page.click("text=Similar rules")
    similar = rulespace("similar n3r105 --limit 48 --in", directory)
    expect_cards(page, list(csv.DictReader(similar.splitlines())))

    page.click("#clear")
    page.select_option("#sort", "rule")
    page.fill("#where", "drift_speed > 0.4")
    page.press("#where", "Enter")
    rules = read_table(directory / "rules.csv")
    expect_cards(page, [row for row in rules if float(row["drift_speed"]) > 0.4])
    search_for(page, "n3r105")
    page.click("text=Watch live")
    expect_step(page, 0)
    expect(page.locator("#rule-text")).to_have_value("n3r105")
    page.go_back()
    expect(page.locator("#rule[open] #rule-name")).to_have_text("n3r105")


def test_the_published_census_says_how_often_its_commonest_glider_spins(
    open_page: OpenPage, serve_directory: ServeDirectory
) -> None:
    directory = ROOT / "data" / "floating-life"
    row = read_table(directory / "species.csv.gz")[0]
    [spin_count] = re.findall(r"gear \S+ x(\d+)", row["gaits"])
    page = open_page(f"{serve_directory(directory)}#rule={row['species']}")
    expected = f"Spins in place in {spin_count} of {row['probed']} specimens"
    expect(page.locator("#gaits")).to_contain_text(expected)
