"""One folder for each feature. `engine/features.py` lists them."""
