"""The standard test over many games, agents and seeds."""
