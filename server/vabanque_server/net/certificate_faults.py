"""This module finds out why a certificate cannot serve, which OpenSSL's errors seldom say."""

import ssl
import warnings
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import dsa, ec, ed448, ed25519, rsa
from cryptography.hazmat.primitives.serialization import load_pem_private_key

_RSA_BITS = 2048
_CURVE_BITS = 224
_CURVES = (ec.SECP256R1, ec.SECP384R1, ec.SECP521R1)
_WEAK_HASHES = {"md5": "MD5", "sha1": "SHA-1"}
_GOOD_KEYS = f"Get one with RSA of {_RSA_BITS} bits or more, P-256, P-384, P-521 or Ed25519."


def explain(
    chain_file: Path, chain_pem: bytes, key_file: Path, key_pem: bytes, error: ssl.SSLError
) -> str:
    """Return a sentence for the host on why loading these files, or a handshake, failed."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about the very faults that we look for
            cause = _cause(chain_file, chain_pem, key_file, key_pem)
    except (UnsupportedAlgorithm, ValueError):
        cause = f"{chain_file} or its key uses an algorithm that TLS 1.3 cannot use. {_GOOD_KEYS}"
    reason = (getattr(error, "reason", None) or "no reason").replace("_", " ").lower()
    return (
        cause or f"The certificate in {chain_file} cannot serve TLS 1.3. OpenSSL gives: {reason}."
    )


def _cause(chain_file: Path, chain_pem: bytes, key_file: Path, key_pem: bytes) -> str | None:
    try:
        chain = x509.load_pem_x509_certificates(chain_pem)
    except (ValueError, x509.InvalidVersion):
        return f"A certificate in {chain_file} is damaged or cut short. Copy it again."
    if b"PRIVATE KEY-----" not in key_pem:
        return f"{key_file} holds no private key in PEM form. Give the key's file with --tls-key."
    try:
        key = load_pem_private_key(key_pem, None).public_key()
    except TypeError:
        return f"The key in {key_file} has a passphrase. Give a copy without one."
    except ValueError:
        return (
            f"The key in {key_file} is damaged, or not in a form that TLS reads, such as PKCS #8."
        )
    keys = [certificate.public_key() for certificate in chain]
    if key not in keys:
        return f"{key_file} does not hold the key of the certificate in {chain_file}."
    if key != keys[0]:
        return (
            f"The chain in {chain_file} is in the wrong order. "
            "Put the server's own certificate first, and then each issuer."
        )
    if kind := _unusable_kind(key):
        return f"The certificate in {chain_file} has {kind}, which TLS 1.3 cannot use. {_GOOD_KEYS}"
    for number, certificate in enumerate(chain, 1):
        if weakness := _weakness(certificate):
            which = f"Certificate {number} of {len(chain)}" if chain[1:] else "The certificate"
            return f"{which} in {chain_file} {weakness}"
    return None


def _unusable_kind(key: object) -> str | None:
    if isinstance(key, ec.EllipticCurvePublicKey):
        return None if isinstance(key.curve, _CURVES) else f"a key on the curve {key.curve.name}"
    if isinstance(key, rsa.RSAPublicKey | ed25519.Ed25519PublicKey | ed448.Ed448PublicKey):
        return None
    return f"a key of the type {type(key).__name__.removesuffix('PublicKey')}"


def _weakness(certificate: x509.Certificate) -> str | None:
    key = certificate.public_key()
    if isinstance(key, rsa.RSAPublicKey | dsa.DSAPublicKey | ec.EllipticCurvePublicKey):
        least = _CURVE_BITS if isinstance(key, ec.EllipticCurvePublicKey) else _RSA_BITS
        if key.key_size < least:
            return f"has a key of {key.key_size} bits, which is too short. {_GOOD_KEYS}"
    digest = certificate.signature_hash_algorithm
    # Nobody relies on the signature of a certificate that signs itself.
    if digest and digest.name in _WEAK_HASHES and certificate.issuer != certificate.subject:
        name = _WEAK_HASHES[digest.name]
        return f"is signed with {name}, which is too weak. Get one that is signed with SHA-256."
    return None
