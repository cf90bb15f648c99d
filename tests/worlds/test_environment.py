import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from rulescout.core.errors import InputError
from rulescout.worlds.environment import OBSERVATIONS, VgdlEnv, register
from rulescout.worlds.make import bundled


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("game", bundled())
def test_a_bundled_game_passes_check_env(game, observation):
    env = gymnasium.make(f"rulescout/{game}-v0", observation=observation, render_mode="rgb_array")
    check_env(env.unwrapped)
    for level in range(5):
        assert env.reset(options={"level": level})[0] in env.observation_space


@pytest.mark.filterwarnings("ignore:.*these have no effect")
def test_every_public_game_passes_check_env(gvgai):
    games = [file for file in gvgai.glob("games*/*.txt") if "_lvl" not in file.stem and file.stem != "invest"]
    for number, game in enumerate(sorted(games)):
        env = gymnasium.make(register(game), observation=OBSERVATIONS[number % 3], scale=2)
        check_env(env.unwrapped, skip_render_check=True, skip_close_check=True)
    assert len(games) == 102


def test_the_grid_has_a_plane_for_each_visible_kind():
    env = VgdlEnv("beaver")
    grid, _ = env.reset()
    assert "meadow" not in env.kinds
    assert np.argwhere(grid[env.kinds.index("beaver")]).tolist() == [[3, 1]]
    assert np.argwhere(grid[env.kinds.index("log")]).tolist() == [[3, 3]]


def test_rewards_add_up_to_the_score_and_a_win_is_a_success():
    env = gymnasium.make("rulescout/VGDL-v0", game="beaver")
    env.reset(seed=0)
    steps = [env.step(env.unwrapped.actions.index("right")) for _ in range(8)]
    assert [reward for _, reward, *_ in steps] == [0, 0, 0, 1, 0, 0, 0, 5]
    assert [(done, info["is_success"]) for _, _, done, _, info in steps[-2:]] == [
        (False, False),
        (True, True),
    ]


@pytest.mark.parametrize("observation", ["grid", "rgb"])
def test_a_pickled_environment_goes_on_from_where_it_was(observation):
    env = VgdlEnv("bumble", observation)
    env.reset(seed=3, options={"level": 2})
    env.step(0)
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(12):
        assert np.array_equal(env.step(4)[0], twin.step(4)[0])


def test_wrong_settings_and_actions_are_refused():
    with pytest.raises(InputError, match="nearest valid word is 'objects'"):
        VgdlEnv("crypt", "object")
    with pytest.raises(InputError, match="from 0 to 4, not -1"):
        VgdlEnv("crypt").step(-1)
