"""From traces to rules."""
