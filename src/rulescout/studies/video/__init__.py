"""Learning from footage, and measuring what was learned."""
