"""The nightly look over the vault, which proposes and never decides."""
