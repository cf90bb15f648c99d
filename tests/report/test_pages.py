"""The pages, in a real browser."""

import base64
import io
import os
import random
import shutil
from itertools import islice
from pathlib import Path

import pytest
from builds import bundled
from lessons import learned
from PIL import Image

import rulescout
from rulescout import Episode, Object, Observation, Trace
from rulescout.report import film
from rulescout.report.pages import learn_page
from rulescout.report.sprites import Sprites
from rulescout.rules.parser import parse
from rulescout.studies.findings import Findings
from rulescout.studies.lessons import Lesson
from rulescout.worlds.looks import COLOURS

NASTY = "</script><img/src=x/onerror=alert(1)>&amp;"


@pytest.fixture(scope="module")
def browser():
    names = os.environ.get("RULESCOUT_BROWSER"), "chromium", "chromium-browser", "google-chrome"
    path = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if path is None:
        assert not names[0], "RULESCOUT_BROWSER names no program"
        pytest.skip("needs Chromium on the PATH, or in RULESCOUT_BROWSER")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a file offline. Any error, dialog or request for another file fails the test."""
    context, faults = browser.new_context(offline=True), []

    def open_(path, width=1280):
        tab = context.new_page()
        tab.set_viewport_size({"width": width, "height": 800})
        for event in ("pageerror", "dialog", "console"):
            tab.on(event, faults.append)
        tab.on(
            "request", lambda r: r.url.startswith("data:") or r.is_navigation_request() or faults.append(r)
        )
        tab.goto(Path(path).resolve().as_uri())
        if tab.locator("#film").count():
            tab.wait_for_selector("body[data-ready]")
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        return tab

    yield open_
    context.close()
    assert faults == []


def saved(folder, rules, trace, tests=()):
    learn_page(Findings("game", rules, (0,), trace.moves, 1.0, list(tests)), trace).save(folder / "page.html")
    return folder / "page.html"


@pytest.fixture(scope="module")
def crypt(tmp_path_factory):
    lesson = Lesson(rulescout.make("crypt"))
    rules = lesson.run()
    test = rulescout.play("crypt", rules, 3)
    return saved(tmp_path_factory.mktemp("crypt"), rules, lesson.referee.trace, [test]), test


def picture(tab, selector):
    url = tab.locator(selector).first.evaluate("canvas => canvas.toDataURL()")
    return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGB")


def move_of(tab):
    return int(tab.input_value("#scrub"))


def test_keys_scrubbing_and_play_move_the_replay(visit, crypt):
    tab, moves = visit(crypt[0]), len(crypt[1].actions)
    for key, move in [("ArrowRight", 1), ("Shift+ArrowRight", 11), ("ArrowLeft", 10)]:
        tab.keyboard.press(key)
        assert move_of(tab) == move
    assert tab.inner_text("#move") == f"10 / {moves} · {crypt[1].actions[9]}"
    tab.click("#play")
    tab.wait_for_selector("#move:not(:text-matches('^10 '))")
    tab.click("#play")
    paused = move_of(tab)
    tab.wait_for_timeout(250)
    assert move_of(tab) == paused > 10
    tab.fill("#scrub", str(moves))
    assert tab.inner_text("#state").endswith("won")


def test_the_hero_is_drawn_where_it_was(visit, crypt):
    tab = visit(crypt[0])
    for move in (20, 3):
        tab.fill("#scrub", str(move))
        seen, image = crypt[1].observations[move], picture(tab, "#real")
        (hero,) = (thing for thing in seen.objects if thing.id == seen.avatar)
        scale = image.width / seen.width
        assert image.getpixel(((hero.x + 20) * scale, (hero.y + 31) * scale)) == COLOURS["orange"]


def test_a_move_shows_its_goal_its_rules_its_prediction_and_on_request_its_map(visit, crypt):
    tab = visit(crypt[0])
    tab.keyboard.press("ArrowRight")
    assert tab.inner_text("#goal") == "Win: take key, then reach door"
    assert "when hero touches key" in tab.inner_text("#reasons")
    assert tab.inner_text("#verdict") == "As foreseen"
    plain = picture(tab, "#real")
    tab.check("#map")
    assert picture(tab, "#real") != plain
    tab.select_option("#reel", index=1)
    tab.click("#surprise")
    assert tab.inner_text("#verdict").startswith("A surprise")
    assert tab.inner_text("#goal").startswith("Experiment")


def test_choosing_a_rule_shows_a_move_that_supports_it(visit, crypt):
    tab = visit(crypt[0], width=360)
    assert tab.locator(".rules details:has(.tag.win)").count() == tab.locator(".rules details").count()
    rule = tab.locator(".rules details", has_text="when hero touches key")
    rule.locator("summary").click()
    rule.locator("small", has_text="After: score 0 · key 1").wait_for()
    rule.locator(".jump").click()
    assert "key 1" in tab.inner_text("#state")
    tab.keyboard.press("ArrowLeft")
    assert "key" not in tab.inner_text("#state")


def walk(*places):
    rows = [[Object(0, "hero", x, 0), Object(1, "fog", 2, 0), Object(2, "bell", 9, 0)] for x in places]
    seen = [Observation.of(row, width=10, height=1, avatar=0, tick=n) for n, row in enumerate(rows)]
    return Trace(("right",), [Episode(0, 0, seen, ["right"] * (len(places) - 1))])


def test_a_wrong_rule_is_shown_contradicted_and_an_untested_pair_is_marked(visit, tmp_path):
    rules = parse(
        "hero moves one cell in the direction pressed (right)\n  except into fog: it is blocked\n"
        "fog or bell stays still"
    )
    tab = visit(saved(tmp_path, rules, walk(0, 1, 2, 3)))
    wrong = tab.locator(".rules details", has_text="except into fog")
    assert wrong.locator("figcaption").text_content().split()[:5] == [
        "contradicts",
        "level",
        "0,",
        "move",
        "2:",
    ]
    assert tab.locator(".contacts tr:nth-child(2) td").all_inner_texts() == [
        "",
        "hero is blocked",
        "untested",
    ]


def test_names_stay_text(visit, tmp_path):
    lesson = Lesson(bundled(tmp_path, "crypt", ("key", NASTY.replace("=", ":").replace(">", ")"))), moves=200)
    rules, trace = lesson.run(), lesson.referee.trace
    learn_page(Findings(NASTY, rules, (0,), 1, 1.0), trace).save(tmp_path / "page.html")
    tab = visit(tmp_path / "page.html", width=360)
    assert tab.inner_text("h1") == NASTY
    tab.select_option("#reel", index=len(trace.episodes) - 1)
    assert "<img/src:x" in tab.inner_text("#goal")
    assert tab.locator("img").count() == 0


@pytest.mark.parametrize(
    ("arguments", "selector", "text"),
    [
        ("playtest warren --levels 1 --out .", ".level", "Trap: no win remains"),
        ("mine crypt --moves 1500 --report report.html", ".rules", "when player touches bat"),
        (
            "eval crypt --agent scout,random --episodes 1 --jobs 1 --report report.html",
            "#formula-1-points",
            "25\t18",
        ),
        ("strategy crypt --out .", "#experiments", "press each button"),
    ],
)
def test_each_command_saves_a_page_that_fits_a_phone(visit, command, arguments, selector, text):
    assert command(*arguments.split())[0] == 0
    assert text in visit("report.html", width=360).inner_text(selector)


def test_the_page_of_footage_infers_the_buttons_and_has_evidence(visit, tmp_path):
    pytest.importorskip("cv2")
    from rulescout.report.footage import page_of
    from rulescout.studies.video.demonstration import Demonstration

    class Opening(Demonstration):
        def __iter__(self):
            return islice(super().__iter__(), 400)

    page_of(rulescout.watch(Opening((0,), 1)), {}).save(tmp_path / "page.html")
    tab = visit(tmp_path / "page.html", width=360)
    tab.fill("#scrub", "30")
    assert tab.inner_text("#move").split(" · ")[1] in ("nil", "left", "right", "up", "right+up", "left+up")
    assert tab.inner_text("#verdict") == "As foreseen"
    assert tab.locator(".rules details:has(.tag.win)", has_text="when right is pressed").count()


def test_a_notebook_shows_a_rulebook_and_plays_an_episode(visit, tmp_path, crypt):
    cells = learned("crypt")._repr_html_() + crypt[1]._repr_html_()
    (tmp_path / "cells.html").write_text(f'<meta charset="utf-8">{cells}', encoding="utf-8")
    tab = visit(tmp_path / "cells.html")
    assert "win when no door is left" in tab.inner_text("table")
    assert (
        tab.frame_locator("iframe").locator("#goal:has-text('Win')").inner_text().startswith("Win: take key")
    )


def test_a_run_too_busy_for_the_page_is_cut_short_and_says_so(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(film, "_MOST_BYTES", 30_000)
    chance = random.Random(0)
    rows = [
        [Object(n, "gnat", chance.randrange(99), chance.randrange(99)) for n in range(50)] for _ in range(601)
    ]
    episode = Episode(0, 0, [Observation.of(row, width=99, height=99) for row in rows], ["nil"] * 600)
    path = saved(tmp_path, rulescout.Rulebook(), Trace(("nil",), [episode]))
    tab = visit(path)
    kept = int(tab.get_attribute("#scrub", "max"))
    assert 100 < kept < 600 and path.stat().st_size < 80_000
    assert f"{600 - kept} moves are left out" in tab.inner_text("#replay")


def test_one_very_long_episode_is_cut_short():
    seen, moves = Observation.of([Object(0, "hero", 0, 0)], width=9, height=9, avatar=0), film.MOST_MOVES + 50
    reels = film.Film(Sprites())
    reels.add_reel(Episode(0, 0, [seen] * (moves + 1), ["nil"] * moves), "Long")
    assert (len(reels.reels[0]["actions"]), reels.left_out) == (film.MOST_MOVES, 50)
