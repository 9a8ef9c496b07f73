"""The vault's formats, one module to each, and the migrations between them."""
