"""Taking memories out of the vault: JSON Lines that an import reads back, and Markdown for people."""
