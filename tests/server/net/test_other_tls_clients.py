"""The server's TLS, as programs that share no code with ours see it."""

import hashlib
import shutil
import ssl
import subprocess

import msgpack
import pytest

from vabanque_protocol.wire.framing import frame

# Like `s_client -quiet`: standard input and output are the inside of the connection.
NODE = """
const [port, maxVersion] = process.argv.slice(1);
const options = { host: "127.0.0.1", port: Number(port), maxVersion, rejectUnauthorized: false };
const server = require("node:tls").connect(options, () => {
  console.error(server.getProtocol(), server.getPeerCertificate().fingerprint256);
  process.stdin.pipe(server).pipe(process.stdout);
});
server.on("error", (error) => { console.error(error.code); process.exit(1); });
"""


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


def openssl(server, version, *flags):
    only = "-tls" + version.replace(".", "_")
    return [program("openssl"), "s_client", "-connect", server.address, only, *flags]


def node(server, version):
    return [program("node"), "-e", NODE, str(server.port), f"TLSv{version}"]


def greet(arguments):
    """The reply to a `hello`, or None; and the program's standard error."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(arguments, **pipes) as process:
        process.stdin.write(frame({"type": "hello", "protocol": 1, "name": "Ann"}))
        process.stdin.flush()
        body = process.stdout.read(int.from_bytes(process.stdout.read(4)))
        process.kill()
        return msgpack.unpackb(body) if body else None, process.stderr.read().decode()


def test_openssl_is_welcomed(server):
    reply, _ = greet(openssl(server, "1.3", "-quiet"))
    assert (reply["type"], reply["name"]) == ("welcome", "Ann")


def test_openssl_sees_the_banners_fingerprint(server):
    shown = subprocess.run(openssl(server, "1.3"), input="", capture_output=True, text=True).stdout
    pem = shown[shown.index(ssl.PEM_HEADER) : shown.index(ssl.PEM_FOOTER)] + ssl.PEM_FOOTER
    assert hashlib.sha256(ssl.PEM_cert_to_DER_cert(pem)).hexdigest() == server.fingerprint


def test_node_is_welcomed_and_sees_the_banners_fingerprint(server):
    reply, said = greet(node(server, "1.3"))
    assert (reply["type"], reply["name"]) == ("welcome", "Ann")
    assert said.replace(":", "").split() == ["TLSv1.3", server.fingerprint.upper()]


@pytest.mark.parametrize("client", [openssl, node])
def test_tls_1_2_is_refused(server, client):
    result = subprocess.run(client(server, "1.2"), input="", capture_output=True, text=True)
    assert result.returncode == 1
    assert "alert protocol version" in result.stderr.lower().replace("_", " ")
