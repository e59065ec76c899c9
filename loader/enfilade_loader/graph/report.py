"""What a load or a link did, or would do."""

from dataclasses import dataclass, field

from enfilade_cypher.errors import EnfiladeError

#: For each derived relationship type, how many were `created` and `deleted`.
LinkReport = dict[str, dict[str, int]]


class NeedsConsent(EnfiladeError):
    """Nothing was written, because someone must first agree to what the message says."""


@dataclass
class Changes:
    """The ids in one table that differ. Presentations are retired and can return; the rest are removed."""

    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    returned: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


@dataclass
class LoadReport:
    source: str
    dry_run: bool = False
    tables: dict[str, Changes] = field(default_factory=dict)
    settings: dict[str, object] = field(default_factory=dict)
    views_added: int = 0
    views_already_stored: int = 0
    views_erased: int = 0
    views_expired: int = 0
    #: Each name in the views that is no work's id or label, with its number of views.
    unknown_works: dict[str, int] = field(default_factory=dict)
    #: Works in the file that were left alone, with the source that holds each.
    held_elsewhere: dict[str, str] = field(default_factory=dict)
    #: Works whose position or exhibit was set by hand, and differs from the file's.
    placed_by_hand: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    #: Each fixed tour with its stops that are retired, taken off view or moved.
    tours_affected: dict[str, list[str]] = field(default_factory=dict)
    #: Positions that gain a work and are not on the plan, in a museum where others are.
    unplaced_rooms: list[str] = field(default_factory=list)
    links: LinkReport = field(default_factory=dict)

    def notes(self) -> list[str]:
        """What a person should know besides the counts, one sentence each."""
        notes = []
        if self.unknown_works:
            count = sum(self.unknown_works.values())
            notes.append(f"Left out {count:,} views of unknown works: {some(list(self.unknown_works))}.")
        if self.views_erased:
            notes.append(f"Left out {self.views_erased:,} views by visitors who were erased.")
        if self.views_expired:
            notes.append(f"Left out {self.views_expired:,} views older than the retention period.")
        for source in sorted(set(self.held_elsewhere.values())):
            works = [work for work, holder in self.held_elsewhere.items() if holder == source]
            notes.append(
                f"Left alone, because the source {source!r} holds them: {some(works)}. "
                f"If this file replaces that source, load it with --source {source}."
            )
        if self.placed_by_hand:
            notes.append(f"Kept where they were put by hand: {some(self.placed_by_hand)}.")
        notes += [
            f"The fixed tour {name!r} is affected at {some(stops)}."
            for name, stops in self.tours_affected.items()
        ]
        if self.unplaced_rooms:
            notes.append(f"Rooms that are not yet placed on the plan: {some(self.unplaced_rooms)}.")
        return notes


def some(ids: list[str], most: int = 5) -> str:
    more = f" and {len(ids) - most:,} more" if len(ids) > most else ""
    return ", ".join(repr(name) for name in ids[:most]) + more
