"""A certificate that cannot serve is refused at the start, with its cause."""

import shutil
import subprocess

import pytest

from vabanque_server.identity import BadCertificate, given_identity

# `cryptography` no longer signs with SHA-1.
pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")

P256 = "ec -pkeyopt ec_paramgen_curve:P-256"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def openssl(words):
    subprocess.run(["openssl", *words.split()], check=True, capture_output=True)


def issue(folder, key=P256, digest="sha256", issuer_key=P256):
    """Return a new certificate, its issuer's, and its key, as text."""
    openssl(f"req -x509 -nodes -subj /CN=ca -newkey {issuer_key} -keyout ca.key -out ca.pem")
    openssl(f"req -new -nodes -subj /CN=own -newkey {key} -keyout own.key -out own.csr")
    openssl(f"x509 -req -in own.csr -CA ca.pem -CAkey ca.key -set_serial 2 -{digest} -out own.pem")
    return [(folder / name).read_text() for name in ("own.pem", "ca.pem", "own.key")]


def load(folder, *parts):
    (folder / "all.pem").write_text("".join(parts))
    return given_identity(folder / "all.pem", None)


@pytest.mark.parametrize("key", [P256, "rsa:2048", "ed25519", P256.replace("256", "384")])
def test_a_sound_chain_serves(tmp_path, key):
    own, issuer, private = issue(tmp_path, key)
    assert (
        load(tmp_path, private, own, issuer).fingerprint == load(tmp_path, own, private).fingerprint
    )


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"digest": "sha1"}, "1 of 2 .* signed with SHA-1"),
        ({"key": "rsa:1024"}, "1 of 2 .* 1024 bits, which is too short"),
        ({"issuer_key": "rsa:1024"}, "2 of 2 .* 1024 bits, which is too short"),
        ({"key": "ec -pkeyopt ec_paramgen_curve:secp256k1"}, "secp256k1, which TLS 1.3 cannot"),
    ],
)
def test_a_weak_or_unusable_certificate_is_named(tmp_path, how, cause):
    with pytest.raises(BadCertificate, match=cause):
        load(tmp_path, *issue(tmp_path, **how))


def test_a_dsa_key_is_named(tmp_path):
    openssl("dsaparam -out dsa.pem 1024")
    with pytest.raises(BadCertificate, match=r"type DSA, which TLS 1\.3 cannot"):
        load(tmp_path, *issue(tmp_path, "dsa:dsa.pem"))


def test_files_that_are_put_together_wrongly_are_named(tmp_path):
    other_kind = issue(tmp_path, "ed25519")[2]
    own, issuer, key = issue(tmp_path)
    for parts, cause in [
        ((issuer, own, key), "wrong order"),
        ((issuer, key), "does not hold the key"),
        ((own, other_kind), "does not hold the key"),
        ((own, issuer), "holds no private key"),
        ((own[:90] + own[190:], key), "certificate .* is damaged"),
        ((own, key[:40] + key[80:]), "key .* is damaged"),
    ]:
        with pytest.raises(BadCertificate, match=cause):
            load(tmp_path, *parts)
