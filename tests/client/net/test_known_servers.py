"""The store of keys and tokens."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers.processes import SAMPLES, posix_only
from vabanque_client.net.known_servers import KnownServers, PlainToken
from vabanque_protocol.wire.address import Address

KEY, OTHER = "5f" * 32, "0c" * 32
DEN = Address("192.168.1.20")


def test_the_sample_of_version_1_opens():
    known = KnownServers(SAMPLES / "known-servers-1", pytest.fail)
    assert (known.key_at(DEN), known.token(KEY, "ZOË")) == (KEY, "5f0c2a")
    assert known.knows(KEY)
    assert not any(map(known.knows, [OTHER, None, "", "..", "\0"]))


@posix_only
def test_tokens_are_kept_per_key_and_name_for_their_owner_alone(tmp_path):
    known = KnownServers(tmp_path / "new", pytest.fail)
    owners = [(KEY, "Ann"), (KEY, "Ben"), (OTHER, "Ann")]
    for owner in owners:
        known.keep_token(*owner, "/".join(owner))
    known.keep_key(DEN, KEY)
    known.keep_plain_token(PlainToken("solo-1", "Ann", "5f0c2a"))
    assert [known.token(*owner) for owner in owners] == ["/".join(owner) for owner in owners]
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))


@posix_only
def test_writers_at_once_lose_nothing(tmp_path):
    names = [f"Bot {number}" for number in range(40)]
    for name in names:
        KnownServers(tmp_path, pytest.fail).keep_plain_token(PlainToken(str(DEN), name, name))

    def visit(name):
        known = KnownServers(tmp_path, pytest.fail)
        known.carry_over(DEN, KEY)
        known.keep_key(DEN, KEY)
        return known.key_at(DEN), known.token(KEY, name)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(visit, names)) == [(KEY, name) for name in names]
    assert not list((tmp_path / "tokens").iterdir())


@pytest.mark.parametrize(
    "content", ["{", '{"address": "a", "fingerprint": "../x"}', '{"version": 2}']
)
def test_an_unusable_file_gets_a_sentence_and_is_not_lost(tmp_path, content):
    warnings = []
    known = KnownServers(tmp_path, warnings.append)
    known.keep_key(DEN, KEY)
    (path,) = tmp_path.rglob("*.json")
    path.write_text(content)
    assert known.key_at(DEN) is None
    known.keep_key(DEN, KEY)
    assert len(warnings) == 1
    assert content in [file.read_text() for file in path.parent.iterdir()]
