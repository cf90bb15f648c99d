"""VGDL, the language of the GVGAI games: its reader, and an engine that plays it as Java does."""
