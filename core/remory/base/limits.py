"""Size limits that REST, MCP and the command line enforce alike."""

MAX_TEXT_BYTES = 1 << 20
MAX_REQUEST_BYTES = 16 << 20
MAX_QUERY_CHARACTERS = 2000
