"""This module parses the durations that players type, and formats those that they see."""

import math
import re

from vabanque_protocol.text import counted

DAY, _HOUR, _MINUTE = 86400, 3600, 60
_SECONDS_IN = {"d": DAY, "h": _HOUR, "m": _MINUTE, "s": 1}
_UNIT = r"days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s"
# One amount with its unit, such as `90 s` or `1,5h`.
PART = rf"(\d{{1,9}}(?:[.,]\d{{1,2}})?)\s*({_UNIT})(?![a-z])"


def parse_duration(typed: str) -> int | None:
    """Return the whole seconds in `90`, `1:30`, `90 s` or `1h30m`, or None for any other text."""
    text = typed.strip().lower()
    if re.fullmatch(r"\d{1,9}", text):
        return int(text)
    if clock := re.fullmatch(r"(\d{1,4}):([0-5]\d)", text):
        return _MINUTE * int(clock[1]) + int(clock[2])
    if not re.fullmatch(rf"(?:{PART}\s*)+", text):
        return None
    hundredths = sum(
        round(100 * float(amount.replace(",", "."))) * _SECONDS_IN[unit[0]]
        for amount, unit in re.findall(PART, text)
    )
    return None if hundredths % 100 else hundredths // 100


def format_duration(seconds: float) -> str:
    """Format a duration exactly, as in "30 s", "1 h 30 min" or "1 day"."""
    days, rest = divmod(seconds, DAY)
    hours, rest = divmod(rest, _HOUR)
    minutes, rest = divmod(rest, _MINUTE)
    parts = [counted(int(days), "day")] if days else []
    parts += [f"{n:g} {unit}" for n, unit in ((hours, "h"), (minutes, "min"), (rest, "s")) if n]
    return " ".join(parts) or "0 s"


def format_countdown(seconds: float) -> str:
    """Format the time left on a clock: "0:05" below an hour, and else as in "23 h 59 min"."""
    left = max(0, math.ceil(seconds))
    if left < _HOUR:
        return f"{left // _MINUTE}:{left % _MINUTE:02}"
    return format_duration(left - left % (_MINUTE if left < DAY else _HOUR))
