"""Search: keyword and vector matching, ranking, scores, passages and context blocks."""
