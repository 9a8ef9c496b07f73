"""The weights of the ranking signals."""

from remory.base.settings import Setting

HALF_LIFE_DAYS = Setting("recall.recency.half_life_days", 180, "The age at which recency counts half", 1, 36_500)


# Where Lore has a setting of the same meaning, its key is used.
_WEIGHT_KEYS = {
    "keyword": "recall.weights.w_lexical",
    "vector": "recall.weights.w_dense",
    "priority": "recall.bonus.priority_base",
    "recency": "recall.recency.max_bonus",
}
WEIGHTS = {
    signal: Setting(_WEIGHT_KEYS.get(signal, f"recall.weights.w_{signal}"), default, help, 0, 20)
    for signal, default, help in (
        ("keyword", 3.0, "The query's words, by BM25"),
        ("vector", 5.5, "Likeness of meaning"),
        ("all_words", 8.0, "Shared among the memories that hold every word of the query"),
        ("exact", 4.0, "The query is, or holds, its path or one of its keywords"),
        ("speaker", 3.0, "The query names its speaker"),
        ("date", 3.0, "It is from, or refers to, a time that the query names"),
        ("when", 1.5, "It mentions a time, and the query asks for one"),
        ("role", 4.0, "Taken from an assistant's turn, unless the query asks what the assistant said"),
        ("neighbours", 2.0, "The query's words in the turns around it"),
        ("answer", 0.5, "The share of a matching question's lead that the turn after it makes up"),
        ("bridge", 3.5, "It shares rare words with a top hit, and has the query's words that this hit lacks"),
        ("likeness", 0.6, "The share of a top hit's lead that a memory with the same rare words makes up"),
        ("reranker", 0.3, "The reranker's logit, with `deep`"),
        ("importance", 0.3, "Settles near-ties"),
        ("confidence", 0.15, "Settles near-ties"),
        ("priority", 0.15, "Settles near-ties, for pinned memories"),
        ("recency", 0.15, "Settles near-ties, for recent memories"),
        ("strength", 0.1, "Settles near-ties, for memories in use"),
    )
}
