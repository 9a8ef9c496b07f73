"""The settings of the embedder, and of the log of reads."""

from remory.base.settings import Setting

EMBEDDING_FILE = Setting(
    "embedding.file", "", "The full path of a GGUF file to embed with, instead of the installed one"
)
EMBEDDING_URL = Setting(
    "embedding.base_url", "", "An OpenAI-compatible endpoint to embed with. Memories and queries are sent to it"
)
EMBEDDING_MODEL = Setting("embedding.model", "", "The model's name at that endpoint")
EMBEDDING_KEY = Setting("embedding.api_key", "", "That endpoint's API key", secret=True)
LOG_DAYS = Setting("recall.log.retention_days", 30, "How long recalls stay in the log; 0 keeps none", 0, 3650)
LOG_ENTRIES = Setting("recall.log.max_entries", 20_000, "The most recalls that the log holds", 0, 1_000_000)
