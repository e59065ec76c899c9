"""A load: work out what differs, write new views in batches, then commit everything else at once."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import polars as pl

from enfilade_cypher.database import Database, Transaction
from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.graph import views as visits
from enfilade_loader.graph.admitting import admissible, erased, new_parties, unseen
from enfilade_loader.graph.catalogue import MUSEUM, Catalogue, patched, read_catalogue, write_catalogue
from enfilade_loader.graph.describing import describe
from enfilade_loader.graph.linking import apply_rules, store_measurements
from enfilade_loader.graph.merging import BY_HAND, likely_source, merge, summarise
from enfilade_loader.graph.records import Records, restore_scores
from enfilade_loader.graph.report import LoadReport, NeedsConsent
from enfilade_loader.graph.schema import (
    DEFAULTS,
    LEAST_CAP,
    LINK_BUDGET,
    MAPPING,
    checked,
    exclusive,
    prepare,
    writing,
)
from enfilade_loader.tables import Tables


@dataclass
class Plan:
    before: Catalogue
    after: Catalogue
    views: pl.DataFrame
    parties: list[list[str]]
    report: LoadReport


def load(
    database: Database,
    tables: Tables,
    *,
    dry_run: bool = False,
    yes: bool = False,
    source: str | None = None,
    mappings: dict[str, str] | None = None,
    **settings: Any,
) -> LoadReport:
    """Bring the graph up to date with the tables, and link it. To a reader it is all or nothing.

    `yes` agrees to retiring most of a source. `settings`, such as `language`, are stored with the load,
    as is the text of any of `mappings`, under its name.
    """
    records, settings = Records.read(tables.records), checked(settings)
    settings |= {MAPPING + name: text for name, text in (mappings or {}).items()}
    if dry_run and not database.has_museum():
        empty = Catalogue({MUSEUM: patched({"id": MUSEUM.id}, DEFAULTS)})
        return _plan(database, empty, tables, records, source, settings, dry_run).report
    if not dry_run:
        prepare(database)
    with exclusive(database, commit=False) if dry_run else writing(database) as transaction:
        plan = _plan(database, read_catalogue(transaction), tables, records, source, settings, dry_run)
        if dry_run:
            return plan.report
        if not yes:
            _ask_before_retiring_most(plan)
        # Measuring is slow, so it comes before the writes whose locks a live view could wait for.
        if relink := tables.frames.keys() != {"views"} or plan.report.settings:
            store_measurements(database, transaction, plan.after)
        arrived = _write(database, transaction, plan, records, scored=len(tables.scores) > 0)
        if relink:
            plan.report.links = apply_rules(transaction)
    restore_scores(database, tables.scores, plan.after, arrived)
    return plan.report


def _plan(
    database: Database,
    before: Catalogue,
    tables: Tables,
    records: Records,
    source: str | None,
    settings: dict[str, Any],
    dry_run: bool,
) -> Plan:
    works = tables.frames["presentations"]["id"].to_list() if "presentations" in tables.frames else []
    source = records.source or source or likely_source(before, works, tables.source)
    if source in ("link", "curator"):
        raise EnfiladeError(f"Enfilade keeps the name {source!r} for itself. Choose another with --source.")
    report = LoadReport(source, dry_run, reading=list(tables.notes))

    said = describe(tables.frames, source)
    records.complete(said)
    sources = {source} | {values.get("_source") for values in said.nodes.values()}
    after = merge(before, said, {name for name in sources if name not in BY_HAND}, tables.frames, report)
    # Saved settings start a museum off. They never undo what has been chosen since.
    saved = {} if before.labelled("Presentation") else records.settings
    known = checked({name: value for name, value in saved.items() if name in DEFAULTS})
    others = {name: value for name, value in saved.items() if name not in ("id", "format")}
    museum = dict(before.nodes[MUSEUM])
    cap = museum.get("similar_to_most", DEFAULTS["similar_to_most"])
    if cap * len(before.works()) <= LINK_BUDGET < cap * len(after.works()):
        museum["similar_to_most"] = min(cap, max(LEAST_CAP, LINK_BUDGET // len(after.works())))
    after.nodes[MUSEUM] = patched(museum, others | known | settings)
    summarise(before, after, report)

    given = admissible(database, tables, after, report)
    visited = database.read("load/visited")[0]["found"]
    stored = visits.stored_views(database, given["visitor"].unique().to_list() if visited else [])
    new = unseen(given, stored)
    report.views_added, report.views_already_stored = len(new), len(given) - len(new)
    return Plan(before, after, new, new_parties(given, stored), report)


def _ask_before_retiring_most(plan: Plan) -> None:
    before, after = plan.before.works(), plan.after.works()
    sizes = Counter(work.get("_source") for work in before.values())
    for source, count in Counter(
        work.get("_source") for id, work in before.items() if id not in after
    ).items():
        if 2 * count > sizes[source]:
            raise NeedsConsent(
                f"This load would retire {count:,} of the {sizes[source]:,} works from the source {source!r}.",
                "Pass --yes if that is right, or --source NAME to keep this file beside it.",
            )


def _write(
    database: Database, transaction: Transaction, plan: Plan, records: Records, *, scored: bool
) -> set[str]:
    """Only the views are committed here, and they do not count yet. Returns the visitors whose scores to restore."""
    load = visits.write_views(database, plan.views, plan.after, plan.report.source) if len(plan.views) else 0
    write_catalogue(transaction, plan.before, plan.after)
    if plan.report.moved:
        transaction.run("load/moved", works=plan.report.moved)
    if plan.parties:
        transaction.run("load/parties", rows=plan.parties)
    left_out: list[str] = []
    if (load or records.visitors) and (digests := set(transaction.run("load/erasures")[0]["digests"])):
        everyone = {*plan.views["visitor"].unique(), *(visitor["id"] for visitor in records.visitors)}
        if left_out := erased(everyone, digests):
            transaction.run("load/forget", visitors=left_out)
    restored = records.restore_visitors(transaction, load, set(left_out))
    records.restore_edges(transaction, plan.after, restored)
    if load and scored:
        restored.update(transaction.run("load/brought", load=load)[0]["ids"])
    if load and not transaction.run("load/complete", load=load, count=len(plan.views)):
        raise EnfiladeError("Something else changed this load's record in the graph. Load again.")
    return restored
