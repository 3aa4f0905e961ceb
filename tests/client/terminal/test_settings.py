"""The settings and tokens that the terminal saves."""

import json

import pytest

from tests.helpers.processes import SAMPLES, posix_only
from vabanque_client.terminal.settings import Profile


def test_the_samples_of_settings_and_tokens_version_1_open():
    profile = Profile(SAMPLES / "home-1", pytest.fail)
    assert (profile.settings.name, profile.settings.level) == ("Zoë", "hard")
    assert profile.settings.servers == ["192.168.1.20:7531"]
    assert profile.token("192.168.1.20:7531", "ZOË") == "5f0c2a"


@posix_only
def test_tokens_are_kept_per_server_and_name_for_their_owner_alone(tmp_path):
    profile = Profile(tmp_path / "new", pytest.fail)
    keys = [("a:1", "Ann"), ("a:1", "Ben"), ("b:1", "Ann")]
    for key in keys:
        profile.keep_token(*key, "/".join(key))
    assert [profile.token(*key) for key in keys] == ["/".join(key) for key in keys]
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))


@pytest.mark.parametrize(
    "content",
    [b"{", b"[1]", b"\xff\x00\x01", b'{"name": 5}', b'{"servers": ["a b"]}', b'{"version": 2}'],
)
def test_unusable_settings_get_a_sentence_and_are_not_lost(tmp_path, content):
    (tmp_path / "settings.json").write_bytes(content)
    warnings = []
    Profile(tmp_path, warnings.append).save()
    assert len(warnings) == 1
    assert content in [path.read_bytes() for path in tmp_path.iterdir()]
    assert json.loads((tmp_path / "settings.json").read_text())["version"]
