"""The size and speed of the page of a 10,000-move run. It needs Chromium and Playwright.

python benchmarks/report_size.py GAME...
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import rulescout
from rulescout.report.pages import learn_page
from rulescout.studies.findings import Findings
from rulescout.studies.lessons import Lesson, play_by_rules
from rulescout.studies.warmup import load_kernels

MOVES = 10_000
SCRUB = """() => {
  const scrub = document.getElementById("scrub"), start = performance.now();
  for (let jump = 0; jump < 100; jump++) {
    scrub.value = (jump * 7919) % scrub.max;
    scrub.dispatchEvent(new Event("input"));
  }
  return (performance.now() - start) / 100;
}"""


def long_run(game):
    """Scout's lesson, and then its play until there are enough moves."""
    world = rulescout.make(game)
    lesson = Lesson(world)
    rules, trace = lesson.run(), lesson.referee.trace
    while trace.moves < MOVES:
        seed = len(trace.episodes)
        trace.episodes.append(play_by_rules(world, rules, world.levels[seed % len(world.levels)], seed, 300))
    return Findings(Path(game).stem, rules, lesson.levels, trace.moves, lesson.seconds), trace


if __name__ == "__main__":
    load_kernels()
    with sync_playwright() as driver, tempfile.TemporaryDirectory() as folder:
        program = shutil.which("chromium")
        browser = driver.chromium.launch(executable_path=program, args=["--disable-background-networking"])
        for game in sys.argv[1:]:
            (findings, trace), path = long_run(game), Path(folder, "report.html")
            start = time.process_time()
            (page := learn_page(findings, trace)).save(path)
            seconds, tab = time.process_time() - start, browser.new_page(offline=True)
            tab.goto(path.as_uri())
            tab.wait_for_selector("body[data-ready]")
            opened = tab.evaluate("performance.now()")
            lengths = [len(reel["deltas"]) for reel in page.film.reels]
            tab.select_option("#reel", index=lengths.index(max(lengths)))
            print(
                f"{findings.game}: {trace.moves:,} moves, {page.film.left_out} left out, "
                f"{path.stat().st_size / 1e6:.2f} MB, saved in {seconds:.1f} CPU s, "
                f"opened in {opened:.0f} ms, {tab.evaluate(SCRUB):.1f} ms a jump",
                flush=True,
            )
