"""Files as people save them, and as the client writes them."""

import json
import time
from pathlib import Path

import pytest

from tests.helpers.processes import SAMPLES, windows_only
from vabanque_client.arena.commands import BadEntrant
from vabanque_client.arena.entrants import read_entrants
from vabanque_client.files import decode, write_atomically
from vabanque_client.net.known_servers import PlainToken
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.records import MAX_BYTES, open_record
from vabanque_client.terminal.settings import Profile
from vabanque_system.open_files import why_unwritable

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
FORMS = [(encoding, mark) for encoding in UNICODE for mark in ("", "\ufeff")] + [("cp1252", "")]
WESTERN = ["Ann", "René", "ÉÉ", "€uro", "O’Neil", "Straße"]
OTHERS = ["龍", "김", "Иван", "さくら" * 20, "🎲"]
NO_TEXT = b"\x81\xff\x00"


@pytest.mark.parametrize(("encoding", "mark"), FORMS)
def test_short_files_with_unusual_names_are_read_exactly(encoding, mark):
    for name in WESTERN if encoding == "cp1252" else WESTERN + OTHERS:
        for text in (f"{name}=greedy", f"# {name}\r\nrandom\r\n", f'{{"name": "{name}"}}'):
            for ending in ("", "\n"):  # an even number of bytes may also be UTF-16
                assert decode((mark + text + ending).encode(encoding)) == text + ending


@pytest.mark.parametrize("text", ["", "a", "greedy\r\n\x1a", "BMW=greedy", "ID3=greedy", "a+AOk-"])
def test_ascii_that_looks_like_another_format_is_read_as_it_is(text):
    assert decode(text.encode()) == text


def test_an_accent_at_the_end_of_a_long_file_decides_its_encoding():
    text = "random\n" * 100_000 + "René=greedy"
    assert decode(text.encode("cp1252")) == decode(text.encode()) == text


@pytest.mark.parametrize(("encoding", "mark"), FORMS)
def test_lists_records_settings_and_tokens_read_however_they_were_saved(tmp_path, encoding, mark):
    def save(path, text):
        path.write_bytes((mark + text).encode(encoding))
        return path

    (entrant,) = read_entrants([f"@{save(tmp_path / 'list', 'René=greedy')}"])
    assert entrant.label == "René"

    record = json.loads((SAMPLES / "record-1-riffifi.json").read_text())
    record["names"][0] = "René"
    path = save(tmp_path / "game.json", json.dumps(record, ensure_ascii=False))
    assert open_record(path).names[0] == "René"

    save(tmp_path / "settings.json", '{"name": "René"}')
    profile = Profile(tmp_path, pytest.fail)
    assert profile.settings.name == "René"

    profile.known.keep_plain_token(PlainToken("den:1", "René", "5f0c2a"))
    (path,) = (tmp_path / "tokens").iterdir()
    save(path, path.read_text().replace("\\u00e9", "é"))
    assert profile.known.plain_token("den:1", "René").token == "5f0c2a"


@pytest.mark.parametrize(
    ("content", "as_list", "as_record"),
    [(NO_TEXT, "not text", "not JSON text"), (b" " * (MAX_BYTES + 1), "over 1 MiB", "over 2 MiB")],
    ids=["binary", "huge"],
)
def test_a_file_that_is_no_text_or_too_large_gets_a_sentence(tmp_path, content, as_list, as_record):
    path = tmp_path / "file"
    path.write_bytes(content)
    with pytest.raises(BadEntrant, match=as_list):
        read_entrants([f"@{path}"])
    with pytest.raises(UserError, match=as_record):
        open_record(path)


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    path = tmp_path / "out.csv"
    write_atomically(path, "old\r\n")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError) as refusal:
        write_atomically(path, "new")
    assert refusal.value.filename == str(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old\r\n"]


@windows_only
def test_an_open_file_is_waited_for_and_then_named(tmp_path, monkeypatch):
    path = tmp_path / "out.csv"
    write_atomically(path, "old")
    with path.open() as reader:
        with pytest.raises(PermissionError) as refusal:
            write_atomically(path, "new")
        assert "another program has it open" in why_unwritable(refusal.value)
        monkeypatch.setattr(time, "sleep", lambda _: reader.close())
        write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]
