"""Rulebooks and episodes in a notebook."""

from html import escape

from rulescout.core.trace import Episode
from rulescout.report.page import Page, templates, title_of
from rulescout.report.sprites import Sprites
from rulescout.rules.printer import sentences
from rulescout.rules.rulebook import Rulebook


def _rulebook(rulebook: Rulebook) -> str:
    """A plain table, which needs no script and so shows in a notebook that is not trusted."""
    sprites = Sprites(players=rulebook.players)
    lines = sentences(rulebook.motions, rulebook.rules, rulebook.endings, rulebook.untested)
    rows = [
        (sprites.spelled(text.strip(), rulebook.kinds), text[0] == " ", support) for text, support in lines
    ]
    urls = [sprites.url(kind, side=20) for kind in sprites.numbers]
    return templates().get_template("notebook.html").render(rows=rows, urls=urls)


def _episode(episode: Episode) -> str:
    """The replay, in a frame of its own, so that its styles and keys leave the notebook alone."""
    from rulescout.report.parts import add_replay

    rules = episode.intents[-1].rulebook if episode.intents else None
    page = Page(title_of(episode), "play", rules, [episode])
    add_replay(page, [(title_of(episode, "Episode"), episode)])
    style = f"width: 100%; height: {640 if rules else 560}px; border: 0"
    document = escape(page.html(bare=True))
    return f'<iframe sandbox="allow-scripts" title="Replay" style="{style}" srcdoc="{document}"></iframe>'


def html_of(thing: object) -> str | None:
    if isinstance(thing, Rulebook):
        return _rulebook(thing)
    return _episode(thing) if isinstance(thing, Episode) else None
