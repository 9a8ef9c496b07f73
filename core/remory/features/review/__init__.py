"""Questions for the owner, and what their answers change."""
