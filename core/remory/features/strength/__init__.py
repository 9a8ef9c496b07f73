"""The forgetting curve, and tidying by it."""
