from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from remory.base.clock import to_datetime, to_micros
from remory.language.relations.rules import read_text

SAID = to_micros(datetime(2026, 6, 17, 12).astimezone())


def claimed(text, **arguments):
    return {
        f"{claim.subject}|{'-' * (claim.change == 'ends')}{claim.attribute}|{claim.value}"
        + (f"|{to_datetime(claim.dated).date()}" if claim.dated else "")
        for claim in read_text(text, SAID, **arguments).claims
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Alice transferred to the platform team.", "alice|team|platform team"),
        (
            "In March 2024, Ann Lee joined Acme as a senior engineer and moved to Berlin last month.",
            "ann lee|employer|Acme|2024-03-01; ann lee|role|senior engineer|2024-03-01; ann lee|home|Berlin|2026-05-01",
        ),
        ("Tom worked at Globex from 2018 to 2021.", "tom|employer|Globex|2018-01-01; tom|-employer|Globex|2021-01-01"),
        ("Bob has been working at Acme Inc. since 2020.", "bob|employer|Acme Inc|2020-01-01"),
        (
            "Robert (Bob) lives in New York. He no longer works at Initech.",
            "robert|alias|Bob; robert|home|New York; robert|-employer|Initech",
        ),
        ("I used to live in Paris but now I live in Leeds.", "me|-home|Paris; me|home|Leeds"),
        ("Dana, who leads the data team, reports to Erik.", "dana|leads|data team; dana|manager|Erik"),
        ("My sister Mia is a nurse.", "me|sibling|Mia; mia|role|nurse"),
        ("Ann and Bob work at Acme.", "ann|employer|Acme; bob|employer|Acme"),
        ("The billing service uses Redis and Kafka.", "billing service|uses|Redis; billing service|uses|Kafka"),
        ("The payments API is maintained by the core team.", "core team|maintains|payments API"),
        ("We moved from MySQL to Postgres.", "me|-uses|MySQL; me|uses|Postgres"),
        ("Project Atlas is on hold.", "atlas|status|on hold"),
        ("Atlas's deadline is March 3, 2027.", "atlas|deadline|March 3, 2027"),
        ("Kubernetes (k8s) was upgraded to 1.31.", "kubernetes|alias|k8s; kubernetes|version|1.31"),
        ("小王上个月从搜索组调到了推荐组。", "小王|-team|搜索组|2026-05-01; 小王|team|推荐组|2026-05-01"),
        ("张伟2023年3月加入了华为，担任架构师。", "张伟|employer|华为|2023-03-01; 张伟|role|架构师|2023-03-01"),
        ("我以前住在杭州，现在住在深圳。", "me|-home|杭州; me|home|深圳"),
        ("王强不再在腾讯工作了。", "王强|-employer|腾讯"),
        ("陈静是美团的产品经理。她向刘洋汇报。", "陈静|employer|美团; 陈静|role|产品经理; 陈静|manager|刘洋"),
        ("我的朋友孟非是一名律师。", "me|friend|孟非; 孟非|role|律师"),
        ("尹航现在属于算法组。", "尹航|team|算法组"),
        ("Acme hired Nina as a designer.", "nina|employer|Acme; nina|role|designer"),
        ("Noemi started at Initech yesterday.", "noemi|employer|Initech|2026-06-16"),
        ("张伟又叫小张。", "张伟|alias|小张"),
        ("星河项目的截止日期是3月5日。", "星河|截止日期|3月5日"),
        ("支付服务使用 PostgreSQL，部署在阿里云上。", "支付服务|uses|PostgreSQL; 支付服务|runs_on|阿里云"),
    ],
)
def test_what_a_sentence_claims(text, expected):
    assert claimed(text) == set(expected.split("; "))


@pytest.mark.parametrize(
    "text",
    [
        "Does Alice work at Acme?",
        "If Alice joined Acme, we would know.",
        "Alice might move to Rome. Alice wants to move to Oslo. Alice will join Acme.",
        "Alice has not joined Acme. Alice never lived in Rome.",
        "Tests use pytest. The meeting moved to Tuesday.",
        "Bob joined Alice for lunch. Bob left Alice a note.",
        "Ann (Acme) called.",
        "```\nAlice works at Acme\n```\n> Bob lives in Rome",
        "如果张伟加入腾讯就好了。张伟想搬到成都。张伟没有加入腾讯。张伟住在北京吗？",
        "大家住在酒店。",
        "Quartz 向后兼容 Opal。",
    ],
)
def test_what_is_not_stated_is_not_claimed(text):
    assert claimed(text) == set()


def test_in_chat_i_is_the_speaker_and_passing_remarks_are_left():
    text = "I moved to Leeds. My build is broken. I'm using Python. The user is a nurse."
    assert claimed(text, speaker="Maya", is_chat=True) == {"maya|home|Leeds"}


def test_a_capital_makes_no_name():
    assert not read_text("We deploy on Fridays. Click Save, then Open the log. Thanks to Noor.", SAID).names


PIECES = "Ann|I|who|'s|is|was|not|joined|left|to|from|the|team|my|sister|(|)|,|.|and|in 1900|May 31"
PIECES += "|张伟|的|是|在|从|加入|了|由"


@settings(max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=14), st.sampled_from(["", " "]))
def test_any_text_is_read_and_every_quote_is_in_it(pieces, gap):
    text = gap.join(pieces)
    findings = read_text(text, SAID)
    assert all(claim.quote in text and claim.subject in findings.names for claim in findings.claims)
