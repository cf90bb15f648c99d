"""The pages of the commands that learn a rulebook."""

from itertools import groupby

from rulescout.agents.strategies.form import Course
from rulescout.core.trace import Episode, Trace
from rulescout.report.charts import chart
from rulescout.report.page import Page, title_of
from rulescout.report.parts import add_curves, add_experiments, add_replay, add_rules, add_strategy
from rulescout.studies.findings import ACCURACY_HEADER, Findings, span
from rulescout.studies.playtesting.results import RATE_HEADER, Playtest


def _numbered(what: str, episodes: list[Episode]) -> list[tuple[str, Episode]]:
    return [(title_of(episode, f"{what} {number}"), episode) for number, episode in enumerate(episodes, 1)]


def learn_page(findings: Findings, trace: Trace) -> Page:
    tests, lesson = findings.tests, trace.episodes
    page = Page(findings.game, "learn", findings.rulebook, [*tests, *lesson])
    page.figures = {
        f"moves on {span(findings.levels)}": f"{findings.moves:,}",
        "CPU seconds": f"{findings.seconds:.1f}",
    }
    page.figures["lines of rules"] = str(len(findings.rulebook.lines()))
    # One test of each level comes first, so that a long lesson cannot crowd them all out.
    titled = _numbered("Test", tests)
    firsts = [next(own) for _, own in groupby(titled, lambda pair: pair[1].level)]
    commentator = add_replay(page, [*firsts, *_numbered("Lesson", lesson), *titled], trace.actions)
    add_rules(page, commentator, lesson)
    add_strategy(page, findings.strategy)
    add_curves(page, commentator, lesson)
    add_experiments(page, findings.experiments, lesson)
    if tests:
        page.figures["test episodes won"] = f"{sum(episode.won for episode in tests)} of {len(tests)}"
        page.add("Tests", "text", lines=[findings.verdict])
        note = (
            "No rule can foresee a move or a birth that is left to chance. “Without chance” leaves those out."
        )
        page.add_table("Tests", ACCURACY_HEADER, findings.accuracy_rows, note)
    page.arrange("Replay", "Rules", "Contacts", "Strategy")
    return page


def course_page(course: Course) -> Page:
    trials = course.trials
    page = Page(course.game, "strategy", course.rulebook, course.episodes)
    commentator = add_replay(page, _numbered("Trial", course.episodes))
    page.figures = {"mastered": "yes" if course.mastered else "no", "trials": str(len(trials))}
    page.figures |= {
        "first won trial": str(course.first_win or "none"),
        "CPU seconds": f"{course.seconds:.1f}",
    }
    add_strategy(page, course.strategy)
    page.add("Strategy", "text", lines=[course.verdict])
    if course.analysis:
        page.add("Analysis", "text", lines=course.analysis)
    add_rules(page, commentator, course.episodes)
    add_curves(page, commentator, course.episodes)
    if trials:
        numbers, wins = range(1, len(trials) + 1), [n for n, trial in enumerate(trials) if trial.won]
        curves = {
            "Score": [trial.score for trial in trials],
            "Moves": [float(len(trial.moves)) for trial in trials],
        }
        charts = [
            chart(f"{what} (a dot is a win)", "trial", numbers, ys, dotted=wins)
            for what, ys in curves.items()
        ]
        page.add("Trials", "charts", charts=charts)
        page.add("Trials", "trials", trials=trials)
    add_experiments(page, course.experiments, course.episodes)
    page.arrange("Strategy", "Analysis")
    return page


def playtest_page(found: Playtest, actions: tuple[str, ...]) -> Page:
    named = {file: finding for test in found.levels for file, finding in test.named_findings().items()}
    page = Page(found.game, "playtest", found.rulebook, [finding.episode for finding in named.values()])
    verdicts = [test.verdict for test in found.levels]
    page.figures = {
        f"levels {verdict}": str(verdicts.count(verdict)) for verdict in ("won", "impossible", "unknown")
    }
    sorts = [finding.sort for finding in named.values()]
    page.figures |= {"traps": str(sorts.count("trap")), "score loops": str(sorts.count("loop"))}
    titled = [(f"Level {f.episode.level}: {f.words}", f.episode) for f in named.values()]
    commentator = add_replay(page, [*titled, *_numbered("Lesson", found.lesson)], actions)
    levels = [
        (test, page.film.add_clip([test.start], deaths=[[*place, n] for place, n in test.deaths.items()]))
        for test in found.levels
    ]
    page.add("Levels", "levels", levels=levels)
    note = "Strong is scout, planning on what it learned. Weak thinks little, and slips once in four moves."
    page.add_table("Difficulty", RATE_HEADER, found.rate_rows, note)
    if found.never_needed:
        page.add("Never needed", "text", lines=found.never_needed)
    if found.notes:
        page.add("Levels", "text", lines=found.notes)
    add_rules(page, commentator, found.lesson)
    add_curves(page, commentator, found.lesson)
    page.arrange("Levels", "Difficulty", "Never needed")
    return page
