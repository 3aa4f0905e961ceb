import pytest

from vabanque_protocol.wire.address import Address


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" Den.Local ", ("den.local", 7531)),
        ("10.0.0.2 : 99", ("10.0.0.2", 99)),
        (":99", ("localhost", 99)),
        ("::1", ("::1", 7531)),
        ("[::1]:99", ("::1", 99)),
    ],
)
def test_addresses(typed, address):
    assert Address.parse(typed) == address == Address.parse(str(Address(*address)))


@pytest.mark.parametrize("typed", ["", "a b", "host:0", "host:65536", "host:x", "http://host"])
def test_what_is_no_address(typed):
    with pytest.raises(ValueError, match="HOST:PORT"):
        Address.parse(typed)
