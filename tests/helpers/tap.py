"""A recording TCP proxy, on loopback only."""

import socket
import socketserver
import threading
from contextlib import suppress

from vabanque_protocol.wire.messages import Error

OLD_SERVER = Error("bad_frame", "The length is 369295618 bytes; the most is 16384.").encode()


class Tap(socketserver.ThreadingTCPServer):
    """A proxy to `target`. If `answer_to_tls` is set, a handshake gets that and is closed."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), None)
        self.target = target
        self.answer_to_tls = None
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.sent, self.received = [], []  # for each connection
        self._sockets = []
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    @property
    def everything(self):
        return b"".join(self.sent + self.received)

    @property
    def plain(self):
        """What clients sent outside TLS."""
        return b"".join(data for data in self.sent if data[0] == 0)

    def finish_request(self, client, _):
        self._sockets.append(client)
        with suppress(OSError):
            if not (first := client.recv(2**16)):
                return
            sent, received = bytearray(first), bytearray()
            self.sent.append(sent)
            self.received.append(received)
            if first[0] == 0x16 and self.answer_to_tls is not None:
                client.sendall(self.answer_to_tls)
                return
            with socket.create_connection(("127.0.0.1", self.target.port)) as server:
                server.sendall(first)
                back = threading.Thread(target=_copy, args=(server, client, received))
                back.start()
                _copy(client, server, sent)
                back.join()

    def cut(self):
        for sock in self._sockets:
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)

    def stop(self):
        self.shutdown()
        self.cut()
        self.server_close()


def _copy(source, sink, record):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(2**16):
            record += data
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
