"""Flags are promised: a command may gain one, but never lose or change one."""

import re

import pytest

from tests.helpers.processes import run

# Each word stands for a flag. A `=` marks one that takes a value.
FLAGS = {
    "vabanque": """
        --name= --password= --replay= --plain --ascii --fast --allow-unencrypted --link=
        --review= --seat= --web --html= --games= --jobs=
    """,
    "vabanque-admin": "--data=",
    "vabanque-arena": """
        --check --game= --players= --games= --option= --turn-ms= --start-ms= --think-ms= --jobs=
        --league= --review= --compare --csv= --records= --trace
        --sandbox --memory-mb= --cluster= --roster= --anchor= --forbid-house-bots
    """,
    "vabanque-bot": """
        --name= --strategy= --password= --trace --room= --seat= --room-password= --game= --players=
        --games= --option= --think-ms= --samples= --seed= --allow-unencrypted --register
        --tournament= --fill= --rest= --hang-after= --stay --ladder --at-once= --share=
        --least-turn-ms=
    """,
    "vabanque-server": """
        --host= --port= --data= --password= --fsync --max-connections= --max-per-address=
        --stand-in-after= --no-discovery --discovery-port= --stop-with-stdin --keep-days= --repair
        --no-web --web-name= --in-memory --name= --require-tls --tls-cert= --tls-key=
        --max-tournaments= --max-tournaments-per-address= --max-rooms= --max-rooms-per-address=
        --max-watchers= --max-watchers-per-address=
        --max-house-bots= --max-house-bots-per-address=
        --max-unsent-mib= --max-unsent-mib-per-address=
        --max-chat= --max-chat-per-address=
        --max-tokens= --max-tokens-per-address=
        --max-members= --max-members-per-address=
        --max-games= --max-games-per-address=
    """,
}


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_has_exactly_its_pinned_flags(command, monkeypatch):
    monkeypatch.setenv("PYTHON_COLORS", "0")
    usage = run(command, "--help").stdout.split("\n\n")[0]
    found = re.findall(r"\[(-[\w-]+)(\s[^]]+)?\]", usage)
    flags = {f"{flag}=" if value else flag for flag, value in found}
    assert flags == {"-h", "--version", *FLAGS[command].split()}
