"""Search with no embedder."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

TEXTS = {
    "chinese": "下周去杭州部署nginx服务",
    "japanese": "明日は東京でラーメンを食べます",
    "korean": "내일 서울에서 회의가 있습니다",
    "thai": "พรุ่งนี้ไปกรุงเทพ",
    "hindi": "मुझे हिन्दी पसंद है",
    "accents": "Café crème in Đà Nẵng, then Straße",
    "date": "The audit is due 2026-03-31",
    "other date": "The audit began 2026-01-31 with 03 people",
    "apostrophe": "Don’t restart the broker",
    "slash": "Run an a/b experiment",
    "plus": "The engine is in C++",
    "c": "The driver is in C",
    "sharp": "The editor is in C#",
    "colon": "Map x:y before plotting",
    "quote": 'She said "never again"',
    "and": "Use AND between the filters",
    "stem": "We were running migrations nightly",
    "irregular": "The children bought kites",
    "camel": "Call parseHTTPResponse once",
    "snake": "Set max_retry_count to five",
    "path": "Edit src/billing/invoice.py first",
    "typo": "Kubernetes deployment needs approval",
    "emoji": "Shipped 🎉",
}


@pytest.fixture
def filled(engine):
    for text in TEXTS.values():
        engine.remember(text)
    return engine


FOUND_BY = {
    "chinese": ["杭州", "部署", "nginx", "ＮＧＩＮＸ", "杭", "什么时候去杭州？"],
    "japanese": ["東京", "ラーメン", "ﾗｰﾒﾝ"],
    "korean": ["서울", "회의"],
    "thai": ["กรุงเทพ"],
    "hindi": ["हिन्दी"],
    "accents": ["cafe", "CRÈME", "da nang", "strasse"],
    "date": ["2026-03-31"],
    "apostrophe": ["don't"],
    "slash": ["a/b"],
    "plus": ["C++"],
    "sharp": ["c#"],
    "colon": ["x:y"],
    "quote": ['"'],
    "and": ["AND"],
    "stem": ["migration", "migrate"],
    "irregular": ["child", "buy"],
    "camel": ["http response", "parseHTTPResponse", "parsehttpresponse", "parse_http_response"],
    "snake": ["retry", "max_retry_count", "maxRetryCount"],
    "path": ["invoice.py", "billing"],
    "typo": ["kuberentes", "deploymnet", "aproval", "ubernetes", "kuber"],
    "emoji": ["🎉"],
}


def test_each_query_finds_its_text_first(filled):
    missed = [
        (query, filled.texts(query))
        for name, queries in FOUND_BY.items()
        for query in queries
        if filled.texts(query)[:1] != [TEXTS[name]]
    ]
    assert missed == []


def test_it_says_that_it_has_no_embedder_and_finds_nothing_for_nothing(filled):
    answer = filled.call("recall", query="zeppelin")
    assert answer["results"] == []
    assert "remory models install" in answer["notice"]
    assert filled.call("status").items() >= {"embedder": None, "pending_jobs": 0}.items()


SYNTAX = [
    '"',
    "'",
    "*",
    "(",
    ")",
    "^",
    ":",
    "-",
    "NEAR",
    "OR",
    "\0",
    "\\",
    "=",
    "#",
    "|",
    "月",
    "31",
    " ",
    "in ",
    "May",
]


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.lists(st.sampled_from(SYNTAX) | st.text(max_size=6), min_size=1).map("".join).filter(str.strip))
def test_any_text_can_be_stored_searched_for_and_erased(engine, text):
    id = engine.remember(text, keywords=[text[:50].strip() or "x"])
    assert [hit["id"] for hit in engine.hits(text)] == [id]
    engine.call("erase", id=id)
    assert engine.sql("SELECT term FROM keyword_instance UNION SELECT word FROM vocabulary") == []
