"""The page that the window opens on: the questions that wait, what was learned, and what agents are told."""
