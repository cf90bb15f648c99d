"""Things to play."""
