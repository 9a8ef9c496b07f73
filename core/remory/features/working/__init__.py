"""Working memory for agents: references, constraints, evidence, diaries, and the tree of paths."""
