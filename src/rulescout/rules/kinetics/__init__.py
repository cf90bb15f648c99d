"""The part of the rule language for objects with a speed: its wording, and the kernels that run it."""
