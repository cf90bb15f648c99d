import av
import numpy as np
import pytest
from PIL import Image

from rulescout.core.errors import InputError
from rulescout.core.observation import Object, Observation
from rulescout.report.movies import save_movie
from rulescout.report.pictures import picture
from rulescout.worlds.looks import GROUND, Looks
from rulescout.worlds.make import make


def row_of(*kinds, **rest):
    things = [Object(x, kind, x, 0) for x, kind in enumerate(kinds) if kind]
    return Observation.of(things, width=len(kinds), height=1, **rest)


def cells(seen, looks=None, **options):
    return np.hsplit(np.asarray(picture(seen, looks, scale=16, **options)), seen.width)


def test_no_two_of_sixty_kinds_look_alike():
    assert len({cell.tobytes() for cell in cells(row_of(*(f"kind{n}" for n in range(60))))}) == 60


def test_a_kind_keeps_its_look_from_picture_to_picture():
    looks = Looks()
    before, after = cells(row_of("owl", "", "elk"), looks), cells(row_of("ant", "owl", ""), looks)
    assert np.array_equal(before[0], after[1])
    assert (before[1] == GROUND).all()


def test_the_avatar_shows_which_way_it_faces():
    left, right = (cells(row_of("hero", avatar=0, facing=(dx, 0)))[0] for dx in (-1, 1))
    assert not np.array_equal(left, right)


def test_heat_runs_from_blue_to_orange_and_nan_is_clear():
    cold, hot, clear = (cell[0, 0] for cell in cells(row_of("", "", ""), heat=[[0, 5, np.nan]]))
    assert (cold.argmax(), hot.argmax(), tuple(clear)) == (2, 0, GROUND)
    with pytest.raises(InputError, match=r"shape \(3, 1\)"):
        picture(row_of("", "", ""), heat=[[0], [1], [2]])


@pytest.fixture
def episode():
    world = make("beaver")
    return [world.reset(), *(world.step("right") for _ in range(8))]


def test_a_gif_has_a_frame_for_each_observation(episode, tmp_path):
    save_movie(episode, tmp_path / "win.gif")
    with Image.open(tmp_path / "win.gif") as movie:
        assert movie.n_frames == 9


def test_an_mp4_holds_its_last_frame_for_a_second(episode, tmp_path):
    save_movie(episode, tmp_path / "win.mp4", fps=5, scale=15)
    with av.open(tmp_path / "win.mp4") as movie:
        assert len(list(movie.decode(video=0))) == 9 + 5


@pytest.mark.parametrize(
    ("name", "message"), [("win.avi", ".gif or .mp4"), ("gone/win.mp4", "cannot be written")]
)
def test_a_movie_that_cannot_be_saved_leaves_nothing(episode, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        save_movie(episode, tmp_path / name)
    assert not list(tmp_path.iterdir())
