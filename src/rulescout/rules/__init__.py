"""The rule language, its text form, and the simulator that runs it."""
