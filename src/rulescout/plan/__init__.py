"""From a simulator to a move."""
