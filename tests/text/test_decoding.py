import random
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from remory.text.decoding import NotText, decode


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("\x1b[31mred\x1b[0m")
@example("~{<:Ky2;S{#,NpJ)l6HK!#~}")
@example("+/v8 pass+AOk-word")
@example('<meta charset="windows-1251"> é')
@example("GIF89a")
def test_utf8_comes_back_unchanged(text):
    assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == (text, None)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["Call Zoë\n", "下周去杭州部署支付服务\n然后回北京开会讨论预算\n"])
def test_wide_encodings_are_read_with_or_without_a_mark(text, encoding):
    assert decode(text.encode(encoding)) == (text, None)


SHORT_NOTES = {
    "cp1252": ["Un café", "“Größe” – 5 €", "Ação e coração, ¿qué?", "l’été à Besançon", "It’s done"],
    "cp1254": ["Toplantı perşembe gününe ertelendi", "Yarın görüşürüz"],
    "shift_jis": ["会議は金曜日に変更されました", "明日は休み"],
    "gb18030": ["下周去杭州", "杭州"],
    "big5": ["會議改到星期五，請準時出席", "明天開會"],
    "euc_kr": ["회의가 금요일로 변경되었습니다"],
    "cp1251": ["Встреча перенесена на пятницу", "мама мыла раму"],
    "cp1250": ["Spotkanie zostało przełożone na piątek"],
}


@pytest.mark.parametrize(("encoding", "text"), [(name, text) for name, texts in SHORT_NOTES.items() for text in texts])
def test_a_short_note_is_read_and_its_encoding_named(encoding, text):
    read, guessed = decode(text.encode(encoding))
    assert read == text.encode(encoding).decode(guessed) == text


def test_an_encoding_is_detected_after_a_long_stretch_of_ascii():
    text = "An English line.\n" * 50_000 + "下周去杭州部署支付服务，然后回北京开会讨论预算。"
    assert decode(text.encode("gbk"))[0] == text


def test_stray_zero_bytes_do_not_make_a_note_binary():
    text = "Stray\0\nzeros\0\nin a note that goes on for a line or so.\n"
    assert decode(text.encode()) == (text, None)


@pytest.mark.parametrize(
    "raw",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"%PDF-1.4\n%\xe2\xe3\xcf\xd3", bytes(100), random.Random(1).randbytes(500)],
)
def test_binary_files_are_refused(raw):
    with pytest.raises(NotText, match="binary file"):
        decode(raw)


def test_damaged_utf8_is_not_taken_for_another_encoding():
    raw = "one\n中文很好".encode() + b"\xff."
    assert decode(raw, "replace") == ("one\n中文很好\ufffd.", None)
    with pytest.raises(NotText, match=r"not valid UTF-8 \(line 2\)"):
        decode(raw)


def test_utf8_does_not_load_the_detector():
    code = "import sys; from remory.text.decoding import decode; decode(b'a'); sys.exit('chardet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
