"""Strategies, and the experiments that find them (Hinrichs and Forbus)."""
