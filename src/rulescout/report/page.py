"""A run of learning as one HTML file that works offline."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from rulescout.core.files import replacing
from rulescout.core.observation import Observation
from rulescout.report.pictures import picture
from rulescout.rules.printer import sentences
from rulescout.studies.findings import ACCURACY_HEADER, Findings, span
from rulescout.worlds.looks import Looks


def _png(seen: Observation, looks: Looks) -> str:
    file = BytesIO()
    picture(seen, looks).save(file, "PNG")
    return b64encode(file.getvalue()).decode()


def save_page(findings: Findings, path: Path) -> None:
    pages = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)
    rulebook, looks = findings.rulebook, Looks()
    levels = {
        level: [episode for episode in findings.tests if episode.level == level]
        for level in dict.fromkeys(episode.level for episode in findings.tests)
    }
    page = pages.get_template("page.html").render(
        findings=findings,
        learned_on=span(findings.levels),
        lines=sentences(rulebook.motions, rulebook.rules, rulebook.endings, rulebook.untested),
        accuracy_header=ACCURACY_HEADER,
        levels=[(level, tests, _png(tests[0].observations[0], looks)) for level, tests in levels.items()],
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
