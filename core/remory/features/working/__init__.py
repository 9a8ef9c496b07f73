"""Working memory for agents: boot memories, priority budgets, diaries and offloaded references."""
