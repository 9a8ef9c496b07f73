import codecs
import io
import json

import pytest

from remory.base.limits import MAX_REQUEST_BYTES, MAX_TEXT_BYTES
from remory.cli.input import file_text, piped_secret, required_text
from remory.cli.message_files import in_batches, parse_messages
from remory.errors import InvalidInput, TooLarge
from remory.operations.memories import AddMessages

TEXT = "Đà Nẵng 中文 🎉"


@pytest.fixture
def pipe(monkeypatch):
    return lambda raw: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(raw)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding(encoding, pipe):
    pipe(f"\ufeff{TEXT}\r\n".encode(encoding))
    assert required_text(None, "text") == TEXT


@pytest.mark.parametrize(("encoding", "text"), [("gbk", "下周去杭州"), ("cp1252", "one\ncafé"), ("utf-16-le", "plain")])
def test_other_encodings_are_detected(encoding, text, pipe):
    pipe(text.encode(encoding))
    assert required_text(None, "text") == text


def test_the_encoding_of_a_secret_is_not_guessed(pipe):
    pipe("mot de passe à café".encode("cp1252"))
    with pytest.raises(InvalidInput, match="not in UTF-8"):
        piped_secret()


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("one\n中文很好".encode()[:-1], r"not valid UTF-8 \(line 2\)"),
        (bytes(range(256)), "The input is a binary file"),
        (codecs.BOM_UTF16_LE + b"a\0b", "not valid UTF-16"),
    ],
)
def test_what_cannot_be_decoded_is_refused(raw, cause, pipe):
    pipe(raw)
    with pytest.raises(InvalidInput, match=cause):
        required_text(["-"], "text")


@pytest.mark.parametrize(
    ("raw", "text"), [(b"  a\r\nb \r\n", "  a\r\nb "), (b"a\n\n", "a\n"), (b"a", "a"), (b"a\n ", "a\n ")]
)
def test_only_the_last_newline_is_dropped(raw, text, pipe):
    pipe(raw)
    assert required_text(None, "text") == text


def test_a_secret_is_its_first_line(pipe):
    pipe(b"\xef\xbb\xbf\r\n my secret \r\nmore\r\n")
    assert piped_secret() == " my secret "


def test_the_limit_on_text_does_not_depend_on_its_encoding(pipe):
    pipe(("a" * MAX_TEXT_BYTES + "\r\n").encode("utf-32"))
    assert len(required_text(None, "text")) == MAX_TEXT_BYTES


def test_a_file_over_the_limit_is_refused(tmp_path):
    path = tmp_path / "large.json"
    path.write_bytes(b" " * ((1 << 20) + 1))
    with pytest.raises(TooLarge, match="1 MB"):
        file_text(path, limit=1 << 20)


def turn(number, **fields):
    return {"id": str(number), "conversation": "chat", "role": "user", "text": f"turn {number}", **fields}


def lines(*records, ending="\n"):
    return "".join(json.dumps(record, ensure_ascii=False) + ending for record in records)


TURNS = [turn(1, text="a\u2028b"), turn(2, text=TEXT)]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(TURNS, indent=2),
        json.dumps({"name": "sample", "source": "a paper", "messages": TURNS}),
        '{"messages": [\n' + ",\n".join(map(json.dumps, TURNS)) + "]}",
        lines(*TURNS),
        "\r\n" + lines(*TURNS, ending="\r\n\r\n"),
        lines(*TURNS, ending="\r"),
        lines(*TURNS).rstrip(),
    ],
)
def test_each_form_of_file_gives_the_same_messages(text):
    file = parse_messages(text)
    assert [message.model_dump(exclude_none=True) for message in file.messages] == TURNS
    assert file.arguments == {}


def test_a_saved_request_keeps_its_source_and_scope():
    arguments = {"source": "desk", "scope": "project:shop"}
    assert parse_messages(json.dumps({"messages": TURNS, **arguments})).arguments == arguments


def test_a_list_of_roles_and_contents_is_one_conversation_with_a_steady_name():
    chat = [{"role": "user", "content": "梨树什么时候修剪？"}, {"role": "assistant", "content": "In March"}]
    chat.insert(1, {"role": "assistant", "content": ""})
    question, reply = parse_messages(json.dumps(chat)).messages
    assert (question.text, reply.role, reply.conversation) == (chat[0]["content"], "assistant", question.conversation)
    assert question.id != reply.id
    assert parse_messages(json.dumps({"model": "any", "messages": chat}, indent=2)).messages == [question, reply]
    assert parse_messages(json.dumps(chat[::-1])).messages[0].conversation != question.conversation


def test_a_chat_api_s_other_fields_and_forms_are_read():
    chat = [
        {"role": "user", "content": "几点了？", "name": "Mira", "timestamp": 1780000000.5},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "Assistant", "content": [{"type": "image_url"}, {"type": "text", "text": "Noon"}]},
    ]
    question, reply = parse_messages(json.dumps(chat)).messages
    assert (question.speaker, question.time.timestamp(), reply.text) == ("Mira", 1780000000.5, "Noon")
    assert reply.role == "assistant" and parse_messages(lines(*chat)).messages == [question, reply]


def test_numbered_ids_and_cut_emoji_are_mended():
    (message,) = parse_messages(json.dumps(turn(1, id=7, conversation=3, text="cut \ud83c"))).messages
    assert (message.id, message.conversation, message.text) == ("7", "3", "cut \ufffd")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("[]", "empty"),
        ('"hello"', "no list of messages"),
        ('{"messages": 3}', "no list of messages"),
        (lines(turn(1), turn(2)) + '\n{"id": "3", "te', "Line 4, column 13"),
        ('{"id": "1"\n' + lines(turn(2)), "Line 1, column 11"),
        (lines(turn(1)) + "oops\n", "Line 2, column 1"),
        (lines(turn(1), turn(2, text="")), "Line 2: `text`: it is empty"),
        (json.dumps([turn(1), turn(2, content="x")]), r"Message 2 \(index 1\): `content` is not a field"),
        (json.dumps([turn(1), 5]), r"Message 2 \(index 1\): it must be a JSON object"),
        (json.dumps([turn(1, time="01/02/2024")]), "Message 1 .*ISO 8601"),
        ("[" * 100_000, "nesting too deep"),
        ('[{"role": "user", "content": "a"}, {"role": "user", "contents": "b"}]', "Message 2 .*no `content`"),
        ('[{"role": "user", "content": "a", "timestamp": "01/02/2024"}]', "Message 1 .*ISO 8601"),
        ('[{"role": "user", "content": " "}]', "None of the messages"),
    ],
    ids=range(15),
)
def test_a_broken_file_is_refused_with_the_place(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_messages(text)


def test_batches_keep_to_both_limits():
    many = parse_messages(lines(*map(turn, range(2001)))).messages
    assert [len(batch) for batch in in_batches(many)] == [1000, 1000, 1]

    # A quotation mark takes twice the room in JSON.
    large = parse_messages(lines(*(turn(number, text='"' * MAX_TEXT_BYTES) for number in range(10)))).messages
    batches = list(in_batches(large))
    assert [message for batch in batches for message in batch] == large
    assert max(len(AddMessages(messages=batch).model_dump_json()) for batch in batches) <= MAX_REQUEST_BYTES
