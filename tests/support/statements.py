"""Model-labelled pairs of statements, and invented memories to lose them among."""

import json
from pathlib import Path
from typing import NamedTuple

PAIRS = Path(__file__).parents[1] / "bench" / "data" / "pairs"

_WORDS = {
    "first": "Abel Bruno Celia Dmitri Edith Farid Greta Hugo Ilse Jonas Keiko Lars Mira Nils Orla Pavel Quinn Runa",
    "last": "Adler Brandt Costa Duval Eriksen Falk Gallo Horvat Ibarra Jansen Kovac Lindqvist Moreau Novak Ortega",
    "town": "Leeds Bristol Lyon Porto Graz Turin Ghent Malmo Berlin Madrid Dublin Bergen Basel Gdansk York",
    "firm": "Acme Globex Initech Hooli Bosch Siemens Vandelay Soylent Tyrell Wonka",
    "hobby": "chess pottery jazz running cycling baking gardening sailing origami coffee birdwatching poetry",
    "part": "ledger catalogue gateway scheduler indexer mailer renderer archiver crawler notifier importer tracer",
    "area": "amber birch cedar delta ember fjord garnet harbour iris juniper kestrel lotus maple nectar onyx pine",
    "tool": "PostgreSQL MySQL SQLite MongoDB Cassandra",
    "day": "Monday Tuesday Wednesday Thursday Friday",
    "thing": "kettle ladder lamp rucksack tent printer blender helmet radio mirror drill teapot",
    "surname": "王 李 张 刘 陈 杨 黄 赵 吴 周 徐 孙",
    "given": "文博 思远 雅琴 浩然 婉婷 俊杰 梦瑶 志强 晓峰 若兰 宇轩 静怡",
    "city": "北京 上海 杭州 成都 深圳 南京 武汉 西安",
    "pastime": "书法 围棋 摄影 爬山 喝茶 游泳 烘焙",
    "module": "账单 库存 物流 风控 消息 报表 结算 客服",
}
# What stands before the bar has one value, so that the invented memories seldom dispute each other.
_PATTERNS = """
{first} {last} lives in |{town}.
{first} {last} works at |{firm}.
{first} {last} likes {hobby}|.
{first} {last}'s phone number is |555-{number}.
{first} {last} moved to the {area} team| last spring.
{first} {last}'s birthday is on |{small} March.
The {area} {part} service uses |{tool}.
The {area} {part} service listens on port |{number}.
The {area} {part} service is deployed on |{day}s.
The {area} {part} logs are kept for |{small} days.
The {area} {part} migration is |in progress.
The {area} {part} timeout is |{small} seconds.
I lent the {area} {thing} to {first}| last week.
I keep the {area} {thing} in the |attic.
I talked to {first} {last} about {hobby}| yesterday.
I like the {hobby} scene in {town}|.
My friend {first} {last} recommended a {thing}|.
We don't restart the {area} {part} on {day}s|.
{surname}{given}住在|{city}。
{surname}{given}喜欢{pastime}|。
{surname}{given}的手机号是|1390000{number}。
我昨天和{surname}{given}聊了{pastime}|。
{city}{module}服务的端口是|{number}。
"""


class Pair(NamedTuple):
    older: str
    newer: str
    label: str


def load_pairs(file):
    if file.suffix == ".json":
        return [Pair(row["first"], row["second"], row["label"]) for row in json.loads(file.read_bytes())]
    lines = [line for line in file.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]
    if file.suffix == ".jsonl":
        return [Pair(row["first"], row["second"], row["label"]) for row in map(json.loads, lines)]
    pairs, label = [], None
    for line in lines:
        if line.startswith("["):
            label = line.strip("[]")
        else:
            pairs.append(Pair(*line.split(" | "), label))
    return pairs


def invented_memories(count, chance):
    """Different statements in the same words and shapes as the pairs. There are some 10,000 to draw from."""
    patterns, words = _PATTERNS.strip().splitlines(), {name: each.split() for name, each in _WORDS.items()}
    memories = {}
    while len(memories) < count:
        drawn = {name: chance.choice(each) for name, each in words.items()}
        text = chance.choice(patterns).format(**drawn, number=chance.randint(1000, 9999), small=chance.randint(2, 28))
        memories.setdefault(text.partition("|")[0], text.replace("|", ""))
    return list(memories.values())
