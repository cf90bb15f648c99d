"""The work of `rulescout watch`: learn, save, show, test and play."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import cv2

from rulescout.cli.folders import PAGE, Saving, claim_folder
from rulescout.cli.options import check_free
from rulescout.cli.screen import err, out, progress, show_table, stages
from rulescout.core.files import check_writable
from rulescout.report import footage
from rulescout.studies.video.scoring import BEST, HELD, PRIOR, STEADY, WAYS, Scores, Trial
from rulescout.studies.video.watching import Watched, is_bundled, is_table, open_test, watch
from rulescout.vision.sheet import save_sprites

if TYPE_CHECKING:
    from rulescout.studies.video.attempts import Attempts

T = TypeVar("T")

_RULES, _SPRITES, _OVERLAY, _FORESEEN = "game.rules", "sprites", "overlay.mp4", "predicted.mp4"
_FILES = _RULES, f"{_SPRITES}/*.png", _OVERLAY, _FORESEEN, PAGE
_UNSEEN_LEVEL = 4
_HEADER = "Next frame foreseen by", "pixels wrong", "objects off by over a pixel"


def _counted(frames: Iterable[T], doing: str) -> Iterator[T]:
    with progress() as bars:
        task = bars.add_task(doing, total=None, unit="frames")
        for frame in frames:
            yield frame
            bars.advance(task)


def _learn(videos: Sequence[str], sprites: Path | None) -> Watched:
    with progress() as bars:
        task, begun = bars.add_task("Reading", total=None, unit="frames"), set[str]()

        def note(doing: str, frames: int) -> None:
            if doing not in begun and frames:
                bars.update(task, completed=0)
            begun.add(doing)
            bars.update(task, description=doing, advance=frames)

        return watch(*videos, sprites=sprites, progress=note)


def _rows(scores: Scores) -> list[list[str]]:
    pairs = ((way, scores.pixel_error(way), scores.object_error(way)) for way in WAYS)
    return [[way, *("-" if share is None else f"{share:.2%}" for share in shares)] for way, *shares in pairs]


def _facts(watched: Watched, scores: Scores | None, attempts: "Attempts | None") -> dict[str, object]:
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
    cv2.setNumThreads(1)  # The pictures are small, so threads would only wait for each other.
    if chosen and chosen.is_dir():
        check_free((path for file in _FILES for path in chosen.glob(file)), overwrite)
    if test:
        open_test(test, is_table(videos[0]))  # A bad one should be refused before the work.
    # The folder is named after the footage, so it is made later. Its nearest parent can be tried now.
    home = (chosen or Path("runs")).absolute()
    check_writable(next(folder for folder in (home, *home.parents) if folder.exists()) / _RULES)
    watched = _learn(videos, sprites)
    with Saving(claim_folder(watched.name, chosen, _FILES, overwrite)) as saving:
        _save_lesson(watched, sprites, movies, saving, as_json)
        scores = _test(watched, test, movies, saving) if test else None
        attempts = _attempts(watched) if is_bundled(videos[0]) else None
        _conclude(watched, scores, attempts, saving, as_json)


def _save_lesson(watched: Watched, sprites: Path | None, movies: bool, saving: Saving, as_json: bool) -> None:
    with saving.file(_RULES) as path:
        watched.rulebook.save(path)
    if not as_json:
        out.print(f"Watched {len(watched.moments):,} frames in {watched.seconds:.1f} s\n")
        out.print("\n".join(watched.rulebook.lines()) + "\n")
    if watched.footage and not (sprites and sprites.resolve() == (saving.folder / _SPRITES).resolve()):
        with saving.file(f"{_SPRITES}/") as path:
            save_sprites(((f"{kind}_{n}", look) for kind, n, look in footage.named_looks(watched)), path)
    if movies:
        with saving.file(_OVERLAY) as path:
            footage.save_frames(_counted(footage.overlay(watched), "Drawing the overlay"), path, watched.rate)


def _test(watched: Watched, test: str, movies: bool, saving: Saving) -> Scores:
    if movies and watched.footage:
        trial = Trial(watched, test)
        with saving.file(_FORESEEN) as path:
            footage.save_frames(_counted(footage.side_by_side(trial), "Testing"), path, trial.rate)
            return trial.scores
    trial = Trial(watched, test)
    deque(_counted(trial, "Testing"), maxlen=0)
    return trial.scores


def _attempts(watched: Watched) -> "Attempts":
    from rulescout.studies.video.attempts import count_attempts  # It loads a planner.

    with stages() as tell:
        tell("Playing an unseen level")
        return count_attempts(watched, _UNSEEN_LEVEL)


def _conclude(
    watched: Watched, scores: Scores | None, attempts: "Attempts | None", saving: Saving, as_json: bool
) -> None:
    watched.notes += scores.notes if scores else []
    figures = {"frames": f"{len(watched.moments):,}", "CPU seconds": f"{watched.seconds:.1f}"}
    page = footage.page_of(watched, figures | {"conditions a rule": f"{watched.mean_conditions:.1f}"})
    if scores:
        page.add_table("Test", _HEADER, _rows(scores))
    if attempts:
        page.add("Test", "text", lines=[attempts.verdict])
    with saving.file(PAGE) as path:
        page.save(path)
    for note in watched.notes:
        err.print(f"note: {note}")
    if as_json:
        print(json.dumps(_facts(watched, scores, attempts) | {"folder": str(saving.folder)}))
        return
    if scores:
        show_table(_HEADER, _rows(scores))
        out.print()
    if attempts:
        out.print(attempts.verdict)
    out.print(saving.summary)
