"""Learning a strategy for a game whose rules are given in GDL."""
