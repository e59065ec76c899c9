"""What a load or a link did, or would do."""

from dataclasses import dataclass, field

from enfilade_cypher.errors import EnfiladeError

#: For each derived relationship type, how many were `created` and `deleted`.
LinkReport = dict[str, dict[str, int]]


class NeedsConsent(EnfiladeError):
    """Nothing was written, because someone must first agree to what the message says."""

    def __init__(self, what: str, advice: str) -> None:
        super().__init__(f"{what} Nothing was written. {advice}")
        self.what = what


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
    #: What the reader of the files decided or left out.
    reading: list[str] = field(default_factory=list)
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
    #: An export's corrections, experiments or tunings whose id the graph uses for something different.
    records_kept: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    #: Each fixed tour with its stops that are retired, taken off view or moved.
    tours_affected: dict[str, list[str]] = field(default_factory=dict)
    #: Positions that gain a work and are not on the plan, in a museum where others are.
    unplaced_rooms: list[str] = field(default_factory=list)
    links: LinkReport = field(default_factory=dict)

    def counts(self) -> list[dict[str, str | int]]:
        """A row for each table or kind of link that differs."""
        found = {
            table: {kind: len(ids) for kind, ids in vars(one).items()} for table, one in self.tables.items()
        }
        found["views"] = {"added": self.views_added}
        for type, links in self.links.items():
            found[type] = {"added": links["created"], "removed": links["deleted"]}
        none = dict.fromkeys(vars(Changes()), 0)
        return [{"what": what, **none, **row} for what, row in found.items() if any(row.values())]

    def notes(self) -> list[str]:
        """What a person should know besides the counts, one sentence each."""
        notes = list(self.reading)
        notes += [f"The setting {name} becomes {value!r}." for name, value in self.settings.items()]
        if self.unknown_works:
            count = sum(self.unknown_works.values())
            notes.append(f"Left out {count:,} views of unknown works: {some(list(self.unknown_works))}.")
        if self.views_already_stored:
            notes.append(f"{self.views_already_stored:,} views were already stored.")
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
        if self.records_kept:
            notes.append(f"The graph has its own, which were kept: {some(self.records_kept)}.")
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
