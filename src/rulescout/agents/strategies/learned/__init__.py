"""Strategies for a game whose rules scout has learned."""
