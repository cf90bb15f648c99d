"""Short films of the bundled platform game, and ways to spoil them."""

from dataclasses import dataclass
from functools import cache

import av
import cv2
import numpy as np

import rulescout
from rulescout.studies.video.demonstration import Demonstration
from rulescout.worlds.ridge.engine import FINE, GAME
from rulescout.worlds.ridge.game import Ridge


@dataclass
class Film:
    frames: list
    rate: float = 60.0
    name = "film"
    damage = ""

    def __iter__(self):
        return iter(self.frames)


@cache
def lesson():
    """What three attempts at level 0 teach: a fall, a death by a beetle, and a win."""
    return rulescout.watch(Demonstration((0,)))


@cache
def stroll():
    """Frames of the hero running, hopping and turning; and for each, the camera's x and the hero's place."""
    game, frames, truth = Ridge(), [], []
    game.reset(0)
    for move in ["right"] * 42 + (["right+up"] * 26 + ["right"] * 14) * 2 + ["left"] * 28:
        game.step(move)
        state = game.state().view(GAME)[0]
        frames.append(game.frame())
        truth.append(
            (state["camera"], state["walkers"][0]["x"] // FINE, state["walkers"][0]["y"] // FINE + 16)
        )
    assert game.outcome == "running"
    return frames, np.array(truth)


def enlarged(frames, scale, bars=(0, 0), smoothing=cv2.INTER_NEAREST):
    large = (cv2.resize(frame, None, fx=scale, fy=scale, interpolation=smoothing) for frame in frames)
    return [np.pad(frame, ((bars[1],) * 2, (bars[0],) * 2, (0, 0))) for frame in large]


def record(frames, path, codec="h264", rate=60):
    options = {"crf": "23", "preset": "veryfast"} if codec == "h264" else {"deadline": "realtime", "b": "2M"}
    with av.open(str(path), "w") as movie:
        stream = movie.add_stream(codec, rate, options)
        stream.height, stream.width, stream.pix_fmt = *frames[0].shape[:2], "yuv420p"
        for frame in frames:
            movie.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        movie.mux(stream.encode())
    return path
