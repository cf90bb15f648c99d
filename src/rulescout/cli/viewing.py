"""The work of `rulescout watch`: learn, save, show, test and play."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rulescout.cli.folders import PAGE, Saving, claim_folder
from rulescout.cli.options import check_free
from rulescout.cli.screen import err, out, progress, show_table
from rulescout.core.files import check_writable
from rulescout.report import footage
from rulescout.studies.video.attempts import MOST_BLIND, MOST_PLANNED, Attempts, count_attempts
from rulescout.studies.video.scoring import BEST, HELD, PRIOR, STEADY, WAYS, Scores, Trial
from rulescout.studies.video.watching import Watched, check_test, watch
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import save_sprites
from rulescout.worlds.ridge.game import NAME

_RULES, _SPRITES, _OVERLAY, _FORESEEN = "game.rules", "sprites", "overlay.mp4", "predicted.mp4"
_FILES = _RULES, f"{_SPRITES}/*.png", _OVERLAY, _FORESEEN, PAGE
_UNSEEN_LEVEL = 4
_HEADER = "Next frame foreseen by", "pixels wrong", "objects off by over a pixel"


def _counted(frames: Iterable[Frame], doing: str) -> Iterator[Frame]:
    with progress() as bars:
        task = bars.add_task(doing, total=None, unit="frames")
        for frame in frames:
            yield frame
            bars.advance(task)


def _learn(videos: Sequence[str], sprites: Path | None) -> Watched:
    with progress() as bars:
        task, stages = bars.add_task("Reading", total=None, unit="frames"), set[str]()

        def note(doing: str, frames: int) -> None:
            if doing not in stages and frames:
                bars.update(task, completed=0)
            stages.add(doing)
            bars.update(task, description=doing, advance=frames)

        return watch(*videos, sprites=sprites, progress=note)


def _rows(scores: Scores) -> list[list[str]]:
    pairs = ((way, scores.pixel_error(way), scores.object_error(way)) for way in WAYS)
    return [[way, *("-" if share is None else f"{share:.2%}" for share in shares)] for way, *shares in pairs]


def _verdict(attempts: Attempts) -> str:
    learned, true = (f"{n or f'over {MOST_PLANNED}'}" for n in (attempts.learned, attempts.true))
    blind = f"{attempts.model_free:,}" if attempts.model_free else f"over {MOST_BLIND:,}"
    agents = f"{learned} on these rules, {true} on the true engine, {blind} model-free"
    return f"Attempts to finish unseen level {attempts.level}: {agents}"


def _facts(watched: Watched, scores: Scores | None, attempts: Attempts | None) -> dict[str, object]:
    facts: dict[str, object] = {
        "video": watched.name,
        "frames": len(watched.moments),
        "learn_seconds": round(watched.seconds, 3),
        "rules": watched.rulebook.lines(),
        "mean_conditions": round(watched.mean_conditions, 3),
        "test_frames": scores and scores.frames,
    }
    for start, way in (("", BEST), ("held_", HELD), ("steady_", STEADY), ("prior_frame_", PRIOR)):
        facts[f"{start}pixel_error".replace("frame_pixel", "frame")] = scores and scores.pixel_error(way)
        facts[f"{start}object_error"] = scores and scores.object_error(way)
    return facts | {"attempts": attempts and attempts._asdict(), "notes": watched.notes}


def view(
    videos: Sequence[str],
    sprites: Path | None,
    test: str | None,
    movies: bool,
    chosen: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    if chosen and chosen.is_dir():
        check_free((path for file in _FILES for path in chosen.glob(file)), overwrite)
    if test:
        check_test(videos[0], test)
    # The folder is named after the footage, so it is made later. Its nearest parent can be tried now.
    home = (chosen or Path("runs")).absolute()
    check_writable(next(folder for folder in (home, *home.parents) if folder.exists()) / _RULES)
    watched = _learn(videos, sprites)
    with Saving(claim_folder(watched.name, chosen, _FILES, overwrite)) as saving:
        _finish(watched, sprites, test, movies, saving, as_json)


def _finish(
    watched: Watched, sprites: Path | None, test: str | None, movies: bool, saving: Saving, as_json: bool
) -> None:
    folder, scores, attempts = saving.folder, None, None
    with saving.file(_RULES) as path:
        watched.rulebook.save(path)
    if not as_json:
        out.print(f"Watched {len(watched.moments):,} frames in {watched.seconds:.1f} s\n")
        out.print("\n".join(watched.rulebook.lines()) + "\n")
    if watched.footage and not (sprites and sprites.resolve() == (folder / _SPRITES).resolve()):
        with saving.file(f"{_SPRITES}/") as path:
            save_sprites(((f"{kind}_{n}", look) for kind, n, look in footage.named_looks(watched)), path)
    if movies:
        rate = watched.footage[0].rate / watched.footage[0].skip if watched.footage else 30
        with saving.file(_OVERLAY) as path:
            footage.save_frames(_counted(footage.overlay(watched), "Drawing the overlay"), path, rate)
    if test:
        if movies and watched.footage:
            trial = Trial(watched, test)
            with saving.file(_FORESEEN) as path:
                footage.save_frames(_counted(footage.side_by_side(trial), "Testing"), path, trial.rate)
        if _FORESEEN not in saving.names:
            trial = Trial(watched, test)
            trial.run()
        scores = trial.scores
        watched.notes += scores.notes
    if watched.footage and watched.footage[0].source.name == NAME and not Path(NAME).exists():
        attempts = count_attempts(watched, _UNSEEN_LEVEL)
    figures = {"frames": f"{len(watched.moments):,}", "CPU seconds": f"{watched.seconds:.1f}"}
    page = footage.page_of(watched, figures | {"conditions a rule": f"{watched.mean_conditions:.1f}"})
    if scores:
        page.add_table("Test", _HEADER, _rows(scores))
    if attempts:
        page.add("Test", "text", lines=[_verdict(attempts)])
    with saving.file(PAGE) as path:
        page.save(path)
    for note in watched.notes:
        err.print(f"note: {note}")
    if as_json:
        print(json.dumps(_facts(watched, scores, attempts) | {"folder": str(folder)}))
        return
    if scores:
        show_table(_HEADER, _rows(scores))
        out.print()
    if attempts:
        out.print(_verdict(attempts))
    out.print(saving.summary)
