"""What every layer uses: time, the data folder, limits and the type of a setting."""
