"""Measurements of agents, models and simulators."""
