"""The language in which Remory speaks to its owner."""

import locale
import os
from typing import Literal

Language = Literal["en", "zh"]


def chosen_language(setting: str) -> Language:
    """Returns the language for a value of the `language` setting, where `auto` follows the system."""
    if setting == "auto":
        named = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
        setting = next(filter(None, named), None) or locale.getlocale()[0] or "en"
    return "zh" if setting.lower().startswith(("zh", "chinese")) else "en"
