"""Frames and grids to tracked objects."""
