"""Where the clients are installed, and where each run leaves their transcripts."""

import os
from pathlib import Path

# Resolved on import, because tests move HOME and the XDG folders.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
INSTALLED = Path(os.environ.get("REMORY_TEST_CLIENTS") or _CACHE / "remory" / "test-clients").absolute()
PROGRAMS = INSTALLED / "node_modules" / ".bin"
TRANSCRIPTS = Path(os.environ.get("REMORY_TEST_TRANSCRIPTS") or INSTALLED / "transcripts").absolute()
