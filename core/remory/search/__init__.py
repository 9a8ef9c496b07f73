"""Search: keyword and vector matching, ranking, scores and passages. Start at `searcher.py`."""
