import pytest

from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import Endpoint, invitation

KEY = "0123456789abcdef" * 4
PIN = KEY[:32]
LINE = f"vabanque://den:7600/KXQP#{PIN}"


@pytest.mark.parametrize(
    "typed",
    [LINE, LINE.upper(), f'Join me: "{LINE}".', f"<{LINE}>", f"{LINE[:30]}\n  {LINE[30:]}"],
)
def test_an_invitation_is_read_however_it_was_pasted(typed):
    assert Endpoint.parse(typed) == Endpoint(Address("den", 7600), PIN, "KXQP")


@pytest.mark.parametrize("address", [Address("den"), Address("fe80::1", 1)])
@pytest.mark.parametrize("room", [None, "KXQP"])
def test_an_invitation_reads_back(address, room):
    assert Endpoint.parse(invitation(address, KEY, room)) == Endpoint(address, PIN, room)


def test_the_port_the_room_and_the_whole_invitation_are_optional():
    assert Endpoint.parse(f"vabanque://den/#{KEY}") == Endpoint(Address("den"), KEY)
    assert Endpoint.parse("den") == Endpoint(Address("den"))


@pytest.mark.parametrize(
    "typed", [LINE[:-1], LINE + KEY, LINE + "g", "vabanque://den/KXQP", f"vabanque://#{PIN}"]
)
def test_a_damaged_invitation_is_never_taken_for_a_bare_address(typed):
    with pytest.raises(ValueError, match="not a whole invitation"):
        Endpoint.parse(typed)


def test_an_address_that_would_not_read_back_is_refused():
    with pytest.raises(ValueError, match="not an address"):
        Endpoint.parse(f"vabanque://[den%lan]#{PIN}")
