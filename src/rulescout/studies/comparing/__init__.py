"""What changed between two builds of a game, or between two rulebooks."""
