"""The pages of the commands that count: `eval` and `mine`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from rulescout.core.trace import Episode
from rulescout.report.page import Page, title_of
from rulescout.studies.evaluating.summary import HEADER, by_game, causes_table, points_table, summary_row
from rulescout.studies.standard import interval

if TYPE_CHECKING:
    from rulescout.learning.mining.mined import Mined
    from rulescout.studies.evaluating.results import Result

_MOST_RULES, _AGAINST = 150, 2


def eval_page(results: Sequence["Result"]) -> Page:
    games, agents = (list(dict.fromkeys(getattr(r, key) for r in results)) for key in ("game", "agent"))
    page = Page(games[0] if len(games) == 1 else f"{len(games)} games", "eval")
    groups = {agent: by_game([result for result in results if result.agent == agent]) for agent in agents}
    bars: dict[str, list[tuple[str, int, int, float, float]]] = {}
    for agent, own in groups.items():
        for game, played in own:
            wins = sum(result.won for result in played)
            bars.setdefault(game, []).append((agent, wins, len(played), *interval(wins, len(played))))
        page.figures[f"won by {agent}"] = "{1} of {2}".format(*bars[own[-1][0]][-1])
    page.add("Win rates", "intervals", bars=bars, agents=agents)
    note = "In each game, the agents are ranked by mean score and given 25, 18, 15, 12, … points."
    page.add_table("Formula-1 points", *points_table(results), note)
    for agent, own in groups.items():
        page.add("Details", "heading", text=agent)
        page.add_table("Details", HEADER, [summary_row(game, played) for game, played in own])
    if (causes := causes_table(results))[1]:
        page.add_table("Why games were lost", *causes)
    if errors := list(dict.fromkeys(f"{r.game}, {r.agent}: {r.error}" for r in results if r.error)):
        page.add("Failures", "text", lines=errors)
    return page


def mine_page(name: str, mined: "Mined", episodes: Sequence[Episode]) -> Page:
    """`episodes` are the first of those that were mined. The examples come from them."""
    from rulescout.learning.mining.associations import joint
    from rulescout.learning.mining.itemsets import truth_of
    from rulescout.learning.mining.rulebook import rulebook_of
    from rulescout.report.exhibits import Row, exhibit
    from rulescout.report.parts import add_contacts, add_replay

    ticks, rules = mined.transactions, mined.listed
    page = Page(name, "mine", episodes=episodes)
    page.figures = {"ticks mined": f"{len(ticks):,}", "rules": f"{len(rules) - len(mined.endings):,}"}
    page.figures["endings"] = str(len(mined.endings))
    add_replay(page, [(title_of(e, f"Episode {n}"), e) for n, e in enumerate(episodes, 1)], ticks.log.actions)
    moments = [(episode, move) for episode in episodes for move in range(len(episode.observations))]
    starts = ticks.ends[ticks.ends < len(moments)] - 1  # Not every move is a tick: some may have been lost.
    shown = [*[rule for rule in rules if rule not in mined.endings][:_MOST_RULES], *mined.endings]
    items = {item for rule in shown for item in (*rule.when, *rule.then)}
    covers = (
        ticks.covers({item.attribute for item in items}, min(rule.hits for rule in shown)) if items else {}
    )

    def examples(cover: int) -> Iterator[tuple[Episode, int]]:
        return (moments[at] for at in starts[truth_of(cover, len(ticks))[: len(starts)]])

    rows = []
    for rule in shown:
        exhibits = []
        if rule.when and covers.keys() >= {*rule.when, *rule.then}:
            applies, holds = joint(covers, rule.when), joint(covers, rule.then)
            exhibits += [exhibit(page.film, True, *move) for move in islice(examples(applies & holds), 1)]
            exhibits += [
                exhibit(page.film, False, *move) for move in islice(examples(applies & ~holds), _AGAINST)
            ]
        rows.append(
            Row(
                page.film.sprites.spelled(rule.summary, ticks.log.kinds), rule.confidence, rule.hits, exhibits
            )
        )
    page.add("Rules", "kinds", names=ticks.log.kinds)
    page.add("Rules", "rules", rows=rows, weight="confidence", seen="ticks")
    notes = [f"Only {len(shown)} of the {len(rules):,} rules are shown."] * (len(shown) < len(rules))
    page.add("Rules", "text", lines=[*notes, *mined.notes])
    if episodes and (ticks.before("form") >= 0).any():
        page.rulebook = rulebook_of(mined)
        add_contacts(page, episodes, page.rulebook.players)  # Mining tells only of the player's contacts.
    page.arrange("Rules", "Contacts")
    return page
