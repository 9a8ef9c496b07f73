"""What every layer uses: time, the data folder, the engine's address, limits and the type of a setting."""
