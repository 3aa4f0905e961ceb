"""The settings and tokens that the terminal saves."""

import json

import pytest

from tests.helpers.processes import SAMPLES
from vabanque_client.terminal.settings import Profile


def test_the_samples_of_settings_and_tokens_version_1_open():
    profile = Profile(SAMPLES / "home-1", pytest.fail)
    assert (profile.settings.name, profile.settings.level) == ("Zoë", "hard")
    assert profile.settings.servers == ["192.168.1.20:7531"]
    assert profile.known.plain_token("192.168.1.20:7531", "ZOË").token == "5f0c2a"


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
