"""The explorer in headless Chromium, on the five-colour census."""

import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, ViewportSize

from .browser import launch_browser, start_server
from .timing import ROOT, RULESPACE, Row, format_number

VIEWPORT: ViewportSize = {"width": 1440, "height": 900}
# Each is the fragment of an address.
QUERIES = [
    "symmetry=asymmetric",
    "outcome=gliders&tag=comet",
    "sort=drift_speed&order=descending",
    "where=drift_speed > 0.1 and not chaotic&sort=alignment",
    "q=n5r1234567",
    "q=n5r",
    "similar=n5r1234567",
    "view=plot",
]
# Returns the milliseconds from a change of the address until its cards or markers are painted.
QUERY_SCRIPT = """async (hash) => {
  const { navigateTo } = await import("#atlas/address.js");
  const element = document.getElementById(hash.includes("plot") ? "plot" : "grid");
  const { promise, resolve } = Promise.withResolvers();
  const observer = new MutationObserver(() => element.ariaBusy === "false" && resolve());
  observer.observe(element, { attributeFilter: ["aria-busy"] });
  const startTime = performance.now();
  navigateTo(hash);
  await promise;
  await new Promise(requestAnimationFrame);
  observer.disconnect();
  if (!document.getElementById("browse-error").hidden) throw new Error(`${hash} failed`);
  return performance.now() - startTime;
}"""
# Returns the frames painted with a new step, and the steps, for each second.
FRAME_SCRIPT = """async () => {
  const [canvas, frames] = [document.getElementById("live-world"), []];
  const observer = new MutationObserver(() => {
    const step = Number(canvas.dataset.step);
    if (step !== frames.at(-1)?.step) frames.push({ step, time: performance.now() });
  });
  observer.observe(canvas, { attributeFilter: ["data-step"] });
  await new Promise((resolve) => setTimeout(resolve, 10_000));
  observer.disconnect();
  const seconds = (frames.at(-1).time - frames[0].time) / 1000;
  return [(frames.length - 1) / seconds, (frames.at(-1).step - frames[0].step) / seconds];
}"""
SOCKET_SCRIPT = """globalThis.WebSocket = class extends WebSocket {
  constructor(url) { globalThis.socket = super(url); }
}"""
# Returns the milliseconds from a click on the matrix until a frame of the new rule is painted.
EDIT_SCRIPT = """async (index) => {
  const waitForMessage = (isExpected) => new Promise((resolve) => {
    const controller = new AbortController();
    const check = ({ data }) => isExpected(data) && resolve(controller.abort());
    socket.addEventListener("message", check, { signal: controller.signal });
  });
  const startTime = performance.now();
  document.querySelectorAll("#live-matrix button")[index].click();
  await waitForMessage((data) => typeof data === "string" && JSON.parse(data).type === "world");
  await waitForMessage((data) => typeof data !== "string");
  await new Promise(requestAnimationFrame);
  return performance.now() - startTime;
}"""


def create_limit_row(workload: str, value: float, unit: str, remark: str, limit: int) -> Row:
    result = f"{format_number(value)} {unit}"
    return Row(workload, result, remark, "", f"≤ {limit} {unit}", value <= limit)


def measure_queries(browser: Browser, url: str, workload: str) -> Row:
    """The page loads its thumbnails meanwhile, as it does for a user."""
    page = browser.new_page(viewport=VIEWPORT)
    page.goto(url)
    page.wait_for_selector("#grid img")
    rounds = [[page.evaluate(QUERY_SCRIPT, f"#{query}") for query in QUERIES] for _ in range(5)]
    page.close()
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for query, median in zip(QUERIES, medians, strict=True):
        print(f"{median:5.0f} ms  {query}", file=sys.stderr)
    remark = f"the fastest kind, {min(medians):.0f} ms"
    return create_limit_row(workload, max(medians), "ms", remark, 200)


def measure_live_world(browser: Browser, url: str) -> Iterator[Row]:
    page = browser.new_page(viewport=VIEWPORT)
    page.add_init_script(SOCKET_SCRIPT)
    page.goto(f"{url}#watch=n3r105&set.particles=10000")
    page.wait_for_selector("#live-world[data-step]")
    page.wait_for_timeout(2000)
    frame_rate, step_rate = page.evaluate(FRAME_SCRIPT)
    # The display's refresh rate of 60 is also the most that can be measured.
    is_met = round(frame_rate) >= 60
    result, remark = f"{frame_rate:.1f} frames/s", f"{step_rate:.0f} steps/s"
    yield Row("Explorer, 10,000 particles", result, remark, "", "60 frames/s", is_met)

    times = []
    for index in range(18):
        times.append(page.evaluate(EDIT_SCRIPT, index // 2))
        page.wait_for_timeout(400)
    page.close()
    workload, remark = "From an edit of that world to its frame", f"slowest, {max(times):.0f} ms"
    yield create_limit_row(workload, statistics.median(times), "ms", remark, 100)


def measure_explorer() -> Iterator[Row]:
    with launch_browser() as browser:
        start_time = time.perf_counter()
        with start_server(RULESPACE, ROOT / "data/binary-5") as server:
            remark = f"opens in {time.perf_counter() - start_time:.1f} s"
            yield from measure_live_world(browser, server.url)
            workload = "The slowest kind of query of `data/binary-5`"
            yield measure_queries(browser, server.url, workload)
            status = Path(f"/proc/{server.process.pid}/status").read_text()
        megabytes = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
        yield create_limit_row("The server's peak memory in all that", megabytes, "MB", remark, 300)
