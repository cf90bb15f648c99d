"""The kernels that interpret a level's tables. `tick.step` is the way in."""
