"""Logs from any engine, with one row per object per tick, as traces."""
