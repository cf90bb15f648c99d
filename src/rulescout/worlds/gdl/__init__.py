"""Games in the Game Description Language: checks, a prover, a grounder and a compiled network."""
