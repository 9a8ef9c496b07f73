"""The statements that make the first format of the vault, by area."""
