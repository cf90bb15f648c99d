"""Compiling or loading every kernel ahead of the work, so that the work can be timed and interrupted."""

from functools import cache


@cache
def warm_up() -> None:
    """Load the kernels into this process."""
    from rulescout.studies.lessons import Lesson
    from rulescout.worlds.make import make

    Lesson(make("crypt"), moves=40).run()
