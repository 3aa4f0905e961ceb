"""Unicode in names and chat."""

import logging

import pytest

from tests.helpers.clients import seat_all

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "text",
    [
        SCOTLAND,
        "שלום\u200f!",
        "a\u200e\u061c",
        "👩\u200d🚀❤\ufe0f",
        "co\xadop",
        "\u0600١",
        "\U0001fae9",
    ],
    ids=ascii,
)
def test_ordinary_text_passes(stage, text):
    assert stage.guest(text).welcome["name"] == text
    code, (ann, ben, _) = stage.table()
    ann.ask("say", room=code, text=text)
    assert ben.all("chat")[-1]["text"] == text


@pytest.mark.parametrize(
    ("name", "why"),
    [
        *((name, "show something") for name in ("\u3164", "\u0301\u0302", "\u200d \u2800")),
        *((f"a{control}b", "control") for control in "\u202b\u2067\u2069\x7f"),
        ("a" + "\u0301\u0316" * 4000, "not 8001"),
    ],
    ids=lambda text: ascii(text[:14]),
)
def test_a_refused_name_is_told_why(stage, name, why):
    refusal = stage.guest(name).welcome
    assert (refusal["code"], why in refusal["message"]) == ("bad_request", True)


@pytest.mark.parametrize(
    "pair",
    [
        *(f"Ann/{other}" for other in ("Ann\u200d", "Аnn", "ANN", "Ａnn", "Ann \u3164", "𝐀nn")),
        *("Ali/ALI", "Ali/AIi", "Tom/TOM", "Tom/Torn", "Bob/B0b", "Zoë/Zoё", "Al/Aا"),
        *("Борис/БОРИС", "Νίκος/ΝΊΚΟΣ", "Strauß/STRAUSS", "Ben/Βen"),
    ],
    ids=ascii,
)
def test_a_look_alike_gets_a_suffix_until_the_name_is_free(stage, pair):
    name, other = pair.split("/")
    first = stage.guest(name)
    assert stage.guest(other).welcome["name"] == f"{other} 2"
    first.close()
    assert stage.guest(other).welcome["name"] == other


def test_distinct_names_stay_distinct(stage):
    names = ["Ann", "Anna", "Zoë", "Zoe", "P1", "P2", "Kai", "Kal", "Ana", "Ava", "李明", "李朋"]
    assert [stage.guest(name).welcome["name"] for name in names] == names


@pytest.mark.parametrize("name", ["Argo", "Аrgo", "Argo\u200d"], ids=ascii)
def test_nobody_looks_like_a_house_bot_at_their_table(stage, name):
    host, mimic = stage.guest(name), stage.guest("Аrgo (bot)")
    code = host.ask("create", game="vabanque", players=3, sit=False)["room"]
    host.ask("add_bot", room=code)
    host.ask("join", room=code)
    seats = mimic.ask("join", room=code)["seats"]
    assert [seat["name"] for seat in seats] == ["Argo (bot)", name, "Аrgo (bot) 2"]


def test_right_to_left_names_keep_their_order_in_the_log(stage, caplog):
    caplog.set_level(logging.INFO)
    seat_all([stage.guest(name) for name in ("אב", "גד", "Cy")], "vabanque")
    assert "\u200eאב\u200e, \u200eגד\u200e, Cy" in caplog.text
