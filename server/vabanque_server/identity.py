"""This module loads or creates the server's TLS certificate, by which clients know it."""

import datetime
import ssl
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

from vabanque_protocol.wire.endpoint import fingerprint

from .storage.store import Store

_FLIGHTS = 4  # enough for a handshake in which the server asks for another key share


class BadCertificate(Exception):
    """The certificate or its key cannot be used. The message is a sentence for the host."""


class Identity(NamedTuple):
    """An identity is the server's TLS context and its certificate's fingerprint."""

    context: ssl.SSLContext
    fingerprint: str


def own_identity(store: Store) -> Identity:
    """Load the stored certificate, and create it at the first start. Raises `FolderError`."""
    if store.value("certificate") is None:
        store.set_value_now("certificate", _new_certificate_and_key())
    # `ssl` reads a key from nothing but a file.
    with store.temporary_file("vabanque.pem", store.value("certificate")) as path:
        return given_identity(path, None)


def given_identity(certificate: Path, key: Path | None) -> Identity:
    """Load a certificate and its key from one or two PEM files. Raises `BadCertificate`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0  # nobody resumes a TLS session, and tickets cost time and memory
    try:
        chain_pem, key_pem = certificate.read_bytes(), (key or certificate).read_bytes()
        if ssl.PEM_HEADER.encode() not in chain_pem:
            # Windows exports DER or PKCS #12, and PowerShell's `>` writes UTF-16.
            raise BadCertificate(
                f"{certificate} holds no certificate in PEM form. That is text with the line "
                f"{ssl.PEM_HEADER}, saved as ASCII or UTF-8."
            )
        context.load_cert_chain(certificate, key, _refuse_passphrase)
        return Identity(context, fingerprint(_shake_hands(context)))
    except ssl.SSLError as error:
        from .net.certificate_faults import explain  # imports `cryptography`, which is slow

        cause = explain(certificate, chain_pem, key or certificate, key_pem, error)
        raise BadCertificate(cause) from None
    except OSError as error:
        raise BadCertificate(f"Cannot read {error.filename or key}: {error.strerror}.") from None


def _shake_hands(context: ssl.SSLContext) -> bytes:
    """Run a handshake in memory, and return the certificate that it shows. Raises `SSLError`."""
    anyone = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    anyone.check_hostname, anyone.verify_mode = False, ssl.CERT_NONE
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client, server = anyone.wrap_bio(down, up), context.wrap_bio(up, down, server_side=True)
    for end in [client, server] * _FLIGHTS:
        with suppress(ssl.SSLWantReadError):
            end.do_handshake()
    client.do_handshake()  # raises if it is still unfinished
    return client.getpeercert(binary_form=True) or b""


def _refuse_passphrase() -> NoReturn:
    raise BadCertificate("The key has a passphrase. Give a copy without one.")


def _new_certificate_and_key() -> str:
    # Imported here, since only a first start needs it.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "vabanque")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        # Neither date depends on this machine's. RFC 5280 reads the second as "never".
        .not_valid_before(datetime.datetime(2000, 1, 1))
        .not_valid_after(datetime.datetime(9999, 12, 31, 23, 59, 59))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("vabanque")]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return (certificate.public_bytes(pem) + private).decode()
