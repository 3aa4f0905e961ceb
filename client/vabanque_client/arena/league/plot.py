"""The ratings and their intervals, as SVG for a page whose style sheet colours it."""

import io
import logging
import re
import warnings
from collections.abc import Collection
from typing import Any

# Without a folder for its font cache it still works, but says so at length.
logging.getLogger("matplotlib").setLevel(logging.ERROR)

import matplotlib as mpl  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402
from prompt_toolkit.utils import get_cwidth  # noqa: E402

from vabanque_protocol.text import isolate  # noqa: E402

from .leaderboard import Leaderboard  # noqa: E402
from .ratings import AVERAGE  # noqa: E402

_WIDTH, _MARGIN = 11.0, 0.4  # inches
_LABEL_COLUMNS = 32
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # labels stay text, in the browser's fonts
    "svg.hashsalt": "ratings",
    "text.parse_math": False,
    "axes.unicode_minus": False,
    "font.size": 10,
}


def ratings_plot(leaderboard: Leaderboard, earlier: Collection[int]) -> str:
    """`earlier` holds the versions that have a successor. They are drawn fainter."""
    mpl.rcdefaults()  # whatever the user's own matplotlibrc says
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        svg = io.StringIO()
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        _figure(leaderboard, earlier).savefig(
            svg, format="svg", transparent=True, metadata=no_metadata
        )
    size, _, body = svg.getvalue().partition("<svg")[2].partition(">")
    box = re.findall(r'viewBox="[^"]*"', size)[0]
    return f'<svg {box} role="img" aria-label="Ratings with 95% intervals">{body}'


def _figure(leaderboard: Leaderboard, earlier: Collection[int]) -> Figure:
    rows = leaderboard.rated
    labels = [isolate(_shortened(row.label)) for row in rows]
    height = len(rows) * (0.34 if len(rows) <= 20 else 0.2) + 2 * _MARGIN
    left = (0.6 + 0.09 * max(map(get_cwidth, labels))) / _WIDTH
    figure = Figure(figsize=(_WIDTH, height))
    axes = figure.add_axes((left, _MARGIN / height, 0.93 - left, 1 - 2 * _MARGIN / height))
    axes.set_ylim(len(rows) + 0.5, 0.5)
    axes.set_yticks([])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, pad=6, labeltop=len(rows) > 20)
    axes.set_axisbelow(True)
    axes.grid(axis="x")
    axes.axvline(AVERAGE, gid="average", zorder=1)

    edge = axes.get_yaxis_transform()  # across in parts of the width, down in ranks
    ranks = {row.id: rank for rank, row in enumerate(rows, start=1)}
    axes.hlines(list(ranks.values()), 0, 1, transform=edge, gid="guides", zorder=1)
    for kind, ids in (("current", ranks.keys() - earlier), ("earlier", earlier)):
        if drawn := sorted((ranks[id], *leaderboard.ratings[id]) for id in ids if id in ranks):
            at, values, lows, highs = zip(*drawn, strict=True)
            axes.hlines(at, lows, highs, linewidth=7, capstyle="round", gid=f"bar-{kind}")
            axes.plot(values, at, "o", markersize=7, markeredgewidth=0, gid=f"dot-{kind}")
    for rank, (row, label) in enumerate(zip(rows, labels, strict=True), start=1):
        value = leaderboard.ratings[row.id].value
        link = f"#entrant-{row.id}"
        axes.text(-0.012, rank, label, transform=edge, ha="right", va="center", url=link)
        axes.text(1.06, rank, f"{value:.0f}", transform=edge, ha="right", va="center")
    for rank in leaderboard.breaks():
        axes.axhline(rank + 0.5, linewidth=1, linestyle=(0, (5, 4)), gid=f"break-{rank}")
    return figure


def _shortened(label: str) -> str:
    """In the middle, since the end may tell a version."""
    if get_cwidth(label) <= _LABEL_COLUMNS:
        return label
    keep = len(label) * _LABEL_COLUMNS // get_cwidth(label) // 2 - 1
    return f"{label[:keep]}…{label[-keep:]}"
