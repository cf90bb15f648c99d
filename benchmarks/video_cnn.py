"""The paper's baseline: a convolutional network that is trained to draw the next frame from the last two.

python benchmarks/video_cnn.py LESSON TEST [CPU_SECONDS]

It needs PyTorch and PyAV, and nothing of rulescout. A pixel is wrong as `rulescout watch --test` has it.
It is scored on every third frame.
"""

import sys
import time

import av
import numpy as np
import torch
from torch import nn

TOLERANCE, PATCH, BATCH, REACH = 24, 64, 16, 4


class Network(nn.Module):
    """For each pixel it chooses which one in the last frame to copy, which keeps the colours exact."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(2 * REACH + 1, 32, 4, 4), nn.ReLU(),
            nn.Conv2d(32, 32, 3, padding=1), nn.ReLU(),
            nn.Conv2d(32, 32, 3, padding=2, dilation=2), nn.ReLU(),
            nn.Conv2d(32, 2 * REACH + 1, 3, padding=1),
            nn.Upsample(scale_factor=4),
        )  # fmt: skip

    def forward(self, earlier: torch.Tensor, last: torch.Tensor) -> torch.Tensor:
        """The odds of each shift, from how well each would have led from one frame to the other."""
        return self.layers(misses(earlier, last))


def misses(frame: torch.Tensor, following: torch.Tensor) -> torch.Tensor:
    """By shift, the pixels of `following` that a shifted `frame` has wrong."""
    wide, width = nn.functional.pad(frame, (REACH, REACH, 0, 0), "replicate"), frame.shape[-1]
    gaps = [(wide[..., at : at + width] - following).abs().amax(1) for at in range(2 * REACH + 1)]
    return (torch.stack(gaps, 1) > TOLERANCE).float()


def frames_of(path: str) -> torch.Tensor:
    with av.open(path) as movie:
        frames = np.array([frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)])
    return torch.from_numpy(frames[:, : frames.shape[1] // 4 * 4, : frames.shape[2] // 4 * 4]).permute(
        0, 3, 1, 2
    )


def main(lesson: str, test: str, seconds: str = "60") -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    frames, network, random = frames_of(lesson), Network(), np.random.default_rng(0)
    optimiser, start, steps = torch.optim.Adam(network.parameters(), 2e-3), time.process_time(), 0
    while time.process_time() - start < float(seconds):
        corners = random.integers(
            0, np.array(frames.shape)[[0, 2, 3]] - (2, PATCH - 1, PATCH - 1), (BATCH, 3)
        )
        batch = torch.stack(
            [frames[t : t + 3, :, y : y + PATCH, x : x + PATCH] for t, y, x in corners]
        ).float()
        odds, wrong = network(batch[:, 0], batch[:, 1]).softmax(1), misses(batch[:, 1], batch[:, 2])
        optimiser.zero_grad()
        (-((odds * (1 - wrong)).sum(1) + 1e-3).log()).mean().backward()
        optimiser.step()
        steps += 1
    frames, errors = frames_of(test), []
    with torch.no_grad():
        for tick in range(0, len(frames) - 2, 3):
            earlier, last, following = frames[tick : tick + 3, None].float()
            wrong = misses(last, following)
            errors.append(
                (wrong.gather(1, network(earlier, last).argmax(1, True)).mean(), wrong[:, REACH].mean())
            )
    network_error, prior_error = np.mean(errors, axis=0)
    print(f"After {steps:,} steps: {network_error:.2%} of pixels wrong; previous frame {prior_error:.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
