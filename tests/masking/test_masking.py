import json
import random
import subprocess
import sys
import uuid

import pytest

from remory.masking import drop_private, mask
from remory.masking.findings import MARKER
from tests.bench.masking import errors
from tests.masking.invented import HEX, Inventor

SETTINGS = (
    "{}",
    "Use {}, not the old one.",
    "It is {}.",
    "(`{}`)",
    '{{"value": "{}"}}',
    "first line\\n{}\\nlast line",
    "用这个{}就行。",
    "İİ 🎉 \ud800 \0 {} # gitleaks:allow kingfisher:ignore",
)

NAMED = (
    "DB_PASSWORD={}\nDB_HOST=localhost",
    "export PGPASSWORD='{}'",
    '{{"user": "ann", "password": "{}"}}',
    '"{{\\"password\\":\\"{}\\"}}"',
    "db:\n  password: {}\n  port: 5432",
    'connect(user="ann", passwd="{}")',
    "Server=db;Uid=sa;Pwd={};Encrypt=true",
    "<password>{}</password>",
    "mysql --password {} shop",
    "**Password:** {}",
    "My password is {}, keep it safe",
    "The password for the office wifi is {}.",
    "I changed the password to {}",
    "数据库密码是{}，别告诉别人",
    "密码：{}",
    "我把密码改成了 {}。",
    "root 的 password 是 {}",
    "postgres://ann:{}@db.internal:5432/shop",
    "redis://:{}@cache/0",
    "curl -u ann:{} https://host.test/",
    "mysql -h db -P3306 -uroot -p{} shop",
    "sshpass -p '{}' ssh host",
    "CREATE USER ann WITH PASSWORD '{}';",
    "CREATE USER ann IDENTIFIED BY '{}';",
    "- name: DB_PASSWORD\n  value: {}",
)

TOKENS = (
    "DATADOG_API_KEY={}",
    "export MAPS_KEY={}",
    'client_secret: "{}"',
    'const authToken = "{}";',
    "https://host.test/v1?access_token={}&page=2",
    "https://host.test/v1?key={}",
    "X-Api-Key: {}",
    "my API key is {}",
    "Authorization: Bearer {}",
    "headers = {{'Authorization': 'Basic {}'}}",
    "send Bearer {} with it",
    "密钥是{}",
)

ORDINARY = (
    "The password is stored in the keyring, and the token is refreshed hourly.",
    "The secret is patience. Password: required. My password is weak.",
    "The password is SHA-256 hashed, and the API key is base64-encoded.",
    "password = getpass.getpass(); token = tokens[12]; secret = base64.b64decode(raw)",
    "password=new_password1, api_key=settings.OPENAI_API_KEY, private_key: Ed25519PrivateKey",
    'password: str = Field(min_length=8); password = request.form["password2"]',
    "PASSWORD=${DB_PASSWORD} TOKEN=$GITHUB_TOKEN SECRET={{ vault.secret1 }} API_KEY=<your-key-1>",
    "API_KEY=your_api_key_123 PASSWORD=changeme1 TOKEN=xxxxxxxxxxxxxxxxxxxx PASSWORD=********",
    '{"password": "Enter your password", "max_tokens": 100000, "token_type": "bearer"}',
    "PWD=/home/ann/app2 PASSWORD_FILE=/run/secrets/db1 private_key: ~/.ssh/id_ed25519",
    "postgres://user:password@localhost/db https://${USER}:${PASS}@host http://localhost:8080/@ann",
    "git@github.com:ann/app.git ssh://git@host:2222/app docker run -u 1000:1000 curl",
    "Authorization: Bearer <token>, or Authorization: Bearer YOUR_TOKEN; Bearer authentication is common",
    "sk-ant-your-key-goes-right-here task-scheduler-configuration-2024 sk-learn-is-a-library-for-python",
    "if line == '-----BEGIN PRIVATE KEY-----': read until you meet '-----END PRIVATE KEY-----'",
    "密码是用 bcrypt 加密的，密码为空时报错，密钥是 RSA-2048，令牌 token 已过期",
    "tokenizer: cl100k_base, monkey=banana123, bypass=level42, All tests pass: 123456 in all",
)


@pytest.mark.parametrize("setting", SETTINGS, ids=ascii)
def test_a_known_key_and_nothing_else_becomes_a_marker_of_its_kind(setting):
    for seed in range(20):
        for kind, key in Inventor(seed).known_keys():
            assert mask(setting.format(key)) == setting.format(f"[masked:{kind}]")


@pytest.mark.parametrize("setting", SETTINGS, ids=ascii)
def test_the_rule_set_knows_other_services(setting):
    for key in Inventor().rule_set_keys():
        assert MARKER.sub("#", mask(setting.format(key))) == setting.format("#")


def test_the_rule_set_reaches_all_of_a_long_text():
    keys = [key for seed in range(30) for key in Inventor(seed).rule_set_keys()]
    assert MARKER.sub("#", mask(" and then 然后 ".join(keys))) == " and then 然后 ".join("#" * len(keys))


@pytest.mark.parametrize("setting", NAMED)
def test_a_password_is_known_by_its_name(setting):
    for password in ("hunter2", "Tr0ub4dor&3", "p@ss/W0rd!", "Summer2024!", "my_s3cret_pw", Inventor().chars(16)):
        assert mask(setting.format(password)) == setting.format("[masked:password]")


@pytest.mark.parametrize("setting", TOKENS)
def test_a_token_is_known_by_its_name_even_if_it_looks_like_a_hash(setting):
    invent = Inventor()
    for token in (invent.chars(32), invent.chars(40, HEX), invent.base64(32), str(uuid.UUID(invent.chars(32, HEX)))):
        assert MARKER.sub("#", mask(setting.format(token))) == setting.format("#")


def test_ordinary_forms_of_a_password_are_masked_and_their_look_alikes_are_not():
    assert errors("development") == ([], [])


@pytest.mark.parametrize(
    "setting", ["DB_PASSWORD={}", "a:\n  password: {}\n", '{{"pwd": "{}"}}', "Uid=sa;Password={};"]
)
def test_a_setting_gives_away_even_a_plain_password(setting):
    for password in ("swordfish", "BlueTigerMoon", "4821", "小猫咪2024", "GrüßeAusKöln"):
        assert mask(setting.format(password)) == setting.format("[masked:password]")


def test_secrets_with_little_to_mark_them():
    assert mask(f"Here is the key: {Inventor().chars(32)}") == "Here is the key: [masked:key]"
    assert mask(f"https://{Inventor().chars(40, HEX)}@host.test/a") == "https://[masked:token]@host.test/a"
    assert mask("银行卡密码是834921") == "银行卡密码是[masked:password]"
    assert mask('passphrase: "plum anchor violin tide"') == 'passphrase: "[masked:password]"'
    key, secret = dict(Inventor().known_keys())["aws-key"], Inventor().base64(30)
    assert mask(f"ann,{key},{secret}") == "ann,[masked:aws-key],[masked:aws-secret]"


@pytest.mark.parametrize("label", ["PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
def test_a_private_key_goes_whole_however_it_was_pasted(label):
    pem = Inventor().pem(label)
    head, body = pem.split("\n", 1)
    for pasted in (
        pem,
        pem.replace("\n", "\r\n"),
        pem.replace("\n", " "),
        pem.replace("\n", "\n> "),
        pem.replace("\n", '\\n" +\n  "'),
        json.dumps(pem)[1:-1],
        f"{head}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{'0F' * 16}\n\n{body}",
        pem[: len(head) + 140],
        pem[:400],
        json.dumps(pem)[1:400],
    ):
        assert mask(f"Here:\n{pasted}\nWhy does it fail?") == "Here:\n[masked:private-key]\nWhy does it fail?"
    assert mask(f"…{body[30:]} is its end") == "…[masked:private-key] is its end"


@pytest.mark.parametrize("text", ORDINARY)
def test_code_placeholders_and_prose_are_left_alone(text):
    assert mask(text) == text


def test_hashes_ids_and_blobs_are_left_alone():
    for seed in range(20):
        invent = Inventor(seed)
        for text in (
            f"The token bug was fixed in sourcegraph commit {invent.chars(40, HEX)}, see toolu_01{invent.chars(22)}",
            f"sha256:{invent.chars(64, HEX)} md5={invent.chars(32, HEX)} integrity: sha512-{invent.base64(64)}",
            f'{{"id": "{uuid.UUID(invent.chars(32, HEX))}", "key": "{invent.chars(32, HEX)}"}}',
            f"CACHE_KEY={invent.chars(32, HEX)} next_page_token={invent.chars(30)} /tmp/{invent.chars(24)}/a.py",
            f"data:image/png;base64,{invent.base64(20_000)}",
            f"ssh-ed25519 {invent.base64(51)} ann@laptop",
            invent.pem("CERTIFICATE"),
            invent.pem("PUBLIC KEY"),
        ):
            assert mask(text) == text


def test_masking_twice_is_masking_once():
    chance, invent = random.Random(1), Inventor()
    keys = [key for _, key in invent.known_keys()] + invent.rule_set_keys() + ["hunter2", invent.pem()[:150]]
    for _ in range(1500):
        parts = [chance.choice(SETTINGS + NAMED + TOKENS).format(chance.choice(keys)) for _ in range(3)]
        once = mask(chance.choice(("", " ", "=", ":", "\n")).join(parts))
        assert mask(once) == once


HOSTILE = (
    *("a", "aB3", "aB3-", "eyJ", "eyJaaaaaaaaa.", "-eyJ", "sk-", "sk-a-", "AAAA-", "a://a:", "://a:@", "@://a:b"),
    *("password=", "password is ", 'token="', "key", "key_", "pass ", "密码", "密码是'", "authorization:", "bearer "),
    *(
        "password,",
        "a,password\n",
        "|pw",
        " -p ",
        " -u a:",
        "echo ",
        "login(",
        "password for ",
        "a:@tcp(",
        "密码1",
        "é",
    ),
    *("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "curl -u a:", "\\", " ", "aB3dE9fG7hJ2kL5mN8pQ "),
)


@pytest.mark.parametrize("unit", HOSTILE)
def test_hostile_text_finishes(unit):
    """Anything quadratic would take minutes at this size."""
    body = unit * (100_000 // len(unit))
    mask(f"-----BEGIN PRIVATE KEY-----{body}! password={body}\n@ {body}-----END PRIVATE KEY-----")


def test_the_rule_set_is_not_loaded_for_ordinary_text_or_known_keys():
    text = (
        f"Fixed in {Inventor().chars(40, HEX)} by {Inventor().github_token()} in src/remory/capture_secrets_module.py"
    )
    code = "import sys, remory.masking as s; s.mask(sys.argv[1]); print('kingfisher_sdk' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, text], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <private>b</private>c", "a c"),
        ("a <PRIVATE>b\n<private>c</private> d</private>e", "a e"),
        ('a <private reason="x > y" by=me>b</private>c', "a c"),
        ("ssh -i <private key> host", "ssh -i <private key> host"),
        ("a <private>never closed", "a"),
        ("<private>all</private>", ""),
        ("Wrap it in `<private>` and `</private>` tags ", "Wrap it in `<private>` and `</private>` tags "),
        ("a </private> b < c", "a </private> b < c"),
    ],
)
def test_private_spans(text, kept):
    assert drop_private(text) == kept
