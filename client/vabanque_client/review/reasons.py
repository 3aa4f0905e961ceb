"""Picks, of all that is true of a move, what best explains a verdict or a hint."""

from collections.abc import Sequence

from ..bots.strategies.coach import Remark


def contrast(played: Sequence[Remark], better: Sequence[Remark], gain: str) -> str:
    """The worst flaw that the better move lacks, and the best merit that the played one does.

    Where one of them is missing, the sentence `gain` says what the playouts found.
    """
    flaws = [r for r in played if r.worth < min(0, _worth(better, r.topic))]
    merits = [r for r in better if r.worth > max(0, _worth(played, r.topic))]
    said = [*_by_weight(flaws)[:1], *_by_weight(merits)[:1], gain]
    return " ".join(said[:2])


def praise(remarks: Sequence[Remark]) -> str:
    merits = _by_weight([remark for remark in remarks if remark.worth > 0])
    return " ".join(merits[:2]) or "Nothing stands out here, and no other move does better."


def _worth(remarks: Sequence[Remark], topic: str) -> float:
    return sum(remark.worth for remark in remarks if remark.topic == topic)


def _by_weight(remarks: Sequence[Remark]) -> list[str]:
    return [remark.text for remark in sorted(remarks, key=lambda remark: -abs(remark.worth))]
