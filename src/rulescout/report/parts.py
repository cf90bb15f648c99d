"""The sections that pages have in common."""

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from rulescout.agents.strategies.form import Strategy
from rulescout.agents.strategies.log import Experiment
from rulescout.core.trace import Episode
from rulescout.report.charts import chart, rolling
from rulescout.report.film import MOST_MOVES
from rulescout.report.page import Page

if TYPE_CHECKING:
    from rulescout.report.commentary import Commentator

_WINDOW = 50


def add_replay(
    page: Page, titled: Sequence[tuple[str, Episode]], actions: Sequence[str] = ()
) -> "Commentator | None":
    """The episodes in order, as many as fit. With rules, each move has its prediction."""
    film, left, rules = page.film, MOST_MOVES, page.rulebook
    pressed = {action for _, episode in titled for action in episode.actions}
    actions = actions or sorted(pressed.union(*map(rules.buttons_of, rules.kinds)))
    commentator = None
    if rules.motions:
        from rulescout.report.commentary import Commentator  # A page with no rules need not load the kernels.

        commentator = Commentator(film, rules, actions)
    for title, episode in titled:
        if film.reel_of(episode) is not None:
            continue
        if left < min(len(episode.actions), MOST_MOVES):
            film.left_out += len(episode.actions)
            continue
        left -= len(episode.actions)
        film.add_reel(episode, title, commentator.notes(episode) if commentator else None)
    if film.reels:
        page.add("Replay", "replay", predicts=commentator is not None)
    return commentator


def add_contacts(page: Page, episodes: Sequence[Episode], only: Sequence[str] = ()) -> None:
    """With `only`, no other kind has a row."""
    from rulescout.report.contacts import contacts_of

    contacts = contacts_of(page.rulebook, episodes)
    contacts = contacts._replace(
        rows={kind: row for kind, row in contacts.rows.items() if kind in (only or [kind])}
    )
    if contacts.rows:
        page.add("Contacts", "contacts", contacts=contacts)


def add_rules(page: Page, commentator: "Commentator | None", episodes: Sequence[Episode]) -> None:
    """The rulebook and its table of contacts. `episodes` are those that it was learned from."""
    if commentator:
        from rulescout.report.exhibits import rule_rows

        rows = rule_rows(page.film, commentator.model, commentator.moments)
        page.add("Rules", "kinds", names=page.rulebook.kinds)
        page.add("Rules", "rules", rows=rows, weight="right", seen="seen")
        add_contacts(page, episodes)


def add_curves(page: Page, commentator: "Commentator | None", lesson: Sequence[Episode]) -> None:
    """How the rules grew, and how well they foresaw each move when it was made."""
    lesson = [episode for episode in lesson if episode.intents]
    books = [intent.rulebook for episode in lesson for intent in episode.intents]
    if not commentator or not books:
        return
    foreseen = [right for episode in lesson for right in commentator.foreseen.get(id(episode), ())]
    lengths = [len(book.motions) + len(book.rules) + len(book.endings) for book in books]
    ends = list(accumulate(len(episode.actions) for episode in lesson))
    wins = [n + 1 for n, episode in enumerate(lesson) if episode.won]
    charts = [
        chart("Lines in the rulebook", "moves", range(1, len(lengths) + 1), lengths),
        chart("Episodes won", "moves", [0, *ends], [0, *accumulate(int(e.won) for e in lesson)], dotted=wins),
    ]
    if foreseen:
        title = f"Foreseen, of the last {_WINDOW} moves"
        charts.insert(0, chart(title, "moves", range(1, len(foreseen) + 1), rolling(foreseen, _WINDOW), "%"))
    page.add("Learning", "charts", charts=charts)


def add_strategy(page: Page, strategy: Strategy | None) -> None:
    if strategy:
        page.add("Strategy", "strategy", strategy=strategy)
        page.lead = f"Strategy: {strategy.summary}"


def add_experiments(page: Page, experiments: Sequence[Experiment], trials: Sequence[Episode] = ()) -> None:
    """If the `trials` are in the replay, each experiment leads to its first move there."""
    reels = [
        page.film.reel_of(trials[e.trial - 1], e.move) if 0 < e.trial <= len(trials) else None
        for e in experiments
    ]
    if experiments:
        page.add("Experiments", "experiments", log=list(zip(experiments, reels, strict=True)))
