"""These patterns match the escape sequences that a terminal sends for special keys."""

import re

# What follows Escape: a control sequence, a terminal's answer, or one key that was held with Alt.
AFTER_ESCAPE = re.compile(
    r"\x1b?\[\[?[0-?]*[ -/]*[@-~]?"
    r"|\x1b?O[0-9;]*[@-~]?"
    r"|[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|[^\x1b]"
)
_KEY = re.compile(rf"\x1b(?:{AFTER_ESCAPE.pattern})?|[\x00-\x08\x0b-\x1f\x7f]")


def without_keys(typed: str) -> str:
    """Strip the escape sequences and control characters that the terminal's driver let in."""
    return _KEY.sub("", typed)
