"""This module describes a student's work, apart from how it is run."""

from attrs import frozen

MOODLE, CANVAS = "Moodle", "Canvas"
FORBIDDEN = "House bots are forbidden here (--forbid-house-bots)."


@frozen
class Work:
    """This record says who handed an entrant in, and what reading it showed. Leagues store it."""

    name: str  # as the download, the folder or the typed label has it
    system: str = ""  # `MOODLE` or `CANVAS`, if it came from a download
    id: str = ""  # that system's own
    notes: tuple[str, ...] = ()  # sentences that the student may read
    is_unpacked: bool = False  # it runs on a copy, which is made anew for each run
    fingerprint: str = ""  # equal for identical submissions
    house_bot: str = ""  # where its source uses one, as in "HouseBot in bot.py, line 7"

    @property
    def key(self) -> tuple[str, str] | None:
        """Return what identifies the student from one download to the next, if anything does."""
        return (self.system, self.id) if self.id else None
