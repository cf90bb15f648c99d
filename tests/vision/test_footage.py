"""Reading footage as people have it, and finding the camera and the sprites in it."""

import cv2
import numpy as np
import pytest
from footage import Film, enlarged, record, stroll
from PIL import Image

import rulescout
from rulescout.studies.video import watching
from rulescout.vision.blobs import blobs
from rulescout.vision.colours import split
from rulescout.vision.framing import Footage
from rulescout.vision.reading import open_source
from rulescout.vision.tracker import Tracker
from rulescout.worlds.ridge import art
from rulescout.worlds.ridge.levels import GEM, SOIL, TURF


def as_folder(frames, path):
    path.mkdir()
    for number, frame in enumerate(frames):
        Image.fromarray(frame).save(path / f"frame{number}.png", compress_level=1)
    return path


def as_gif(frames, path):
    first, *rest = map(Image.fromarray, frames)
    first.save(path, save_all=True, append_images=rest, duration=20)
    return path


def followed(watched):
    """For each frame in which the player was found: its number, the camera's x and the player's place."""
    kind = watched.cast.kinds.index(watched.rulebook.players[0])
    found = (
        (n, m.camera[0], *row[2:4])
        for n, m in enumerate(watched.moments)
        for row in m.things
        if row[1] == kind
    )
    return np.array(list(found))


def assert_follows_the_hero(watched, every=1):
    found, truth = followed(watched), stroll()[1][::every]
    assert len(watched.moments) == len(truth) and len(found) > 0.95 * len(truth)
    assert (found[:, 1] == truth[found[:, 0], 0]).all()
    assert (abs(found[:, 2:] - truth[found[:, 0], 1:]).max(axis=1) <= 2).mean() > 0.95


@pytest.mark.parametrize(
    "save",
    [
        lambda frames, folder: record(frames, folder / "café.webm", "libvpx"),
        lambda frames, folder: record(enlarged(frames, 2, (40, 0)), folder / "barred.mp4"),
        lambda frames, folder: as_folder(frames, folder / "frames"),
    ],
    ids=["webm", "enlarged mp4", "folder"],
)
def test_the_camera_and_the_hero_are_found_however_the_footage_was_saved(save, tmp_path):
    assert_follows_the_hero(rulescout.watch(save(stroll()[0], tmp_path)))


def test_a_gif_reads_as_its_frames(tmp_path):
    frames = stroll()[0][30:42]
    assert np.array_equal(list(open_source(as_gif(frames, tmp_path / "a.gif"))), frames)


@pytest.mark.parametrize(("scale", "smoothing"), [(3, cv2.INTER_NEAREST), (2.5, cv2.INTER_LINEAR)])
def test_bars_and_enlarging_are_undone(scale, smoothing):
    footage = Footage(Film(enlarged(stroll()[0][::3], scale, (0, 30), smoothing)))
    assert (footage.framing.bars, footage.framing.size) == ((0, 30), (256, 192))


def test_frames_that_are_shown_twice_count_once():
    frames = stroll()[0][::2]
    footage = Footage(Film([frame for frame in frames for _ in range(2)]))
    assert round(footage.rate / 10) == 3
    assert np.array_equal(list(footage), frames)


def test_footage_at_two_rates_feeds_one_rulebook():
    frames = stroll()[0]
    watched = rulescout.watch(Film(frames), Film(frames[::2], 30))
    assert [moment.fresh for moment in watched.moments].count(True) == 2
    assert len(watched.moments) == len(frames)


def test_given_sprites_lend_their_names(tmp_path):
    for pose in range(4):
        art.walker(True, pose, False).image().save(tmp_path / f"Rita_{pose}.png")
    art.tile(TURF).image().save(tmp_path / "turf.png")
    art.tile(SOIL).image().save(tmp_path / "soil.png")
    watched = rulescout.watch(Film(stroll()[0]), sprites=tmp_path)
    assert_follows_the_hero(watched)
    assert watched.rulebook.players == ("Rita",)
    assert "turf" in watched.rulebook.rules[0].others


def test_a_cut_off_video_yields_its_readable_part_and_says_so(tmp_path):
    path = record(stroll()[0], tmp_path / "cut.mkv")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    watched = rulescout.watch(path)
    assert 40 < len(watched.moments) < len(stroll()[0])
    assert f"cut off or damaged, so only its first {len(watched.moments)} frames" in watched.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.mp4", b"These are only words.\n" * 99, "is not a video"),
        ("notes.txt", b"These are only words.\n" * 99, "is not a video"),
        ("empty.mkv", b"", "is not a video"),
        ("table.csv", b"frame,spritename,x,y\n1,a,2,3\n", "needs the columns"),
        (
            "table.csv",
            b"frame,spritename,x,y,w,h\n1,a,2,3,4,5\n2,a,2,,4,5\n",
            "table.csv:3: a value is missing",
        ),
        ("table.csv", b"frame,spritename,x,y,w,h\n1,a,2,3,4,5\n", "nothing to track"),
        ("table.csv.gz", b"frame,spritename,x,y,w,h\n", "cannot be read"),
    ],
)
def test_a_file_that_is_no_footage_is_refused(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(rulescout.InputError, match=cause):
        rulescout.watch(tmp_path / name)


@pytest.mark.parametrize(
    "frames",
    [
        lambda: [stroll()[0][0]] * 20,
        lambda: [stroll()[0][0]],
        lambda: [np.zeros((6, 6, 3), np.uint8)] * 20,
        lambda: list(np.random.default_rng(0).integers(0, 256, (20, 48, 64, 3), np.uint8)),
    ],
    ids=["still", "one frame", "tiny", "static"],
)
def test_footage_with_nothing_to_track_is_refused(frames):
    with pytest.raises(rulescout.InputError, match="nothing to track"):
        rulescout.watch(Film(frames()))


def test_an_object_keeps_its_id_through_a_short_miss_but_not_a_leap():
    tracker = Tracker(4, patience=3)
    places = [0, 3, 6, None, None, 15, 90]
    ids = [
        tracker.follow(np.array([[0, x, 0, 2, 2]] if x is not None else [], np.int32).reshape(-1, 5))[
            :, 0
        ].tolist()
        for x in places
    ]
    assert ids == [[0], [0], [0], [], [], [0], [1]]


def test_the_hole_that_a_taken_gem_leaves_in_the_mosaic_is_no_sprite():
    sky, known = np.full((40, 60, 3), art.SKY_COLOUR, np.uint8), np.ones((40, 60), bool)
    gem = sky.copy()
    art.tile(GEM).paint(gem, 20, 10)
    assert len(list(blobs(split(gem), split(sky), known, (0, 0)))) == 1
    assert not list(blobs(split(sky), split(gem), known, (0, 0)))


def test_a_compressed_game_on_one_screen_has_few_looks_and_its_own_size(tmp_path):
    screen = np.full((320, 320, 3), art.SKY_COLOUR, np.uint8)
    for x, y in np.ndindex(20, 5):
        art.tile(TURF).paint(screen, 16 * x, 48 + 64 * y)
    frames = [screen.copy() for _ in range(120)]
    for tick, frame in enumerate(frames):
        art.walker(False, 0, True).paint(frame, 20 + tick, 98)
    watched = rulescout.watch(record(frames, tmp_path / "still.mp4"))
    assert watched.cast.screen == (320, 320) and len(watched.sheet.sprites) <= 8


@pytest.mark.parametrize("limit", ["MOST_FRAMES", "MOST_SIGHTINGS"])
def test_footage_beyond_a_limit_is_left_with_a_note(limit, monkeypatch):
    monkeypatch.setattr(watching, limit, 100)
    watched = rulescout.watch(Film(stroll()[0]))
    assert 50 < len(watched.moments) < 110
    assert watched.notes[0] == f"film: only its first {len(watched.moments)} frames were used"
