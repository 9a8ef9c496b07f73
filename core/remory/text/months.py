"""The English names of the months."""

_NAMES = "january february march april may june july august september october november december"
MONTHS = tuple(_NAMES.split())

_SPELLINGS = (*MONTHS, "sept", *(name[:3] for name in MONTHS if name != "may"))
MONTH = "|".join(_SPELLINGS)
"""A pattern for any of them, whole or abbreviated, in lower case."""
NUMBER_OF_MONTH = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
"""By its first three letters."""
