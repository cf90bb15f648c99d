"""Playtesting: a verdict on each level, and what else a game's maker would want to know."""
