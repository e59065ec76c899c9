"""Keeps NEARBY, SIMILAR_TO and SIMILAR_THEME true: Python measures, and the Cypher rules decide."""

from itertools import chain
from typing import Any

from enfilade_cypher.database import Database, Transaction
from enfilade_cypher.progress import track
from enfilade_loader.graph.catalogue import MUSEUM, Catalogue, batches, difference, read_catalogue
from enfilade_loader.graph.measuring import Texts, measure_distances
from enfilade_loader.graph.report import LinkReport
from enfilade_loader.graph.schema import checked, writing

RULES = ("NEARBY", "SIMILAR_TO", "SIMILAR_THEME")


def link(database: Database, **settings: Any) -> LinkReport:
    """Store any settings given, and bring the derived links up to date, in one transaction."""
    settings = checked(settings)
    database.require_museum()
    with writing(database) as transaction:
        catalogue = read_catalogue(transaction)
        museum = catalogue.nodes[MUSEUM]
        transaction.run("schema/configure", changes=difference(museum, museum | settings))
        museum.update(settings)
        store_measurements(database, transaction, catalogue)
        return apply_rules(transaction)


def store_measurements(database: Database, transaction: Transaction, catalogue: Catalogue) -> None:
    """Write the measurements that differ. Texts are compared again only if one has changed."""
    (found,) = transaction.run("link/digests")
    stored, texts = dict(found["digests"]), Texts(catalogue)
    measured, distances = texts.digest(), list(measure_distances(catalogue))
    wanted = texts.ids()
    current = found["measured"] == measured and wanted <= stored.keys()
    rows = chain(distances, () if current else texts.measure())
    outdated = stored.keys() - wanted - {row["id"] for row in distances}
    for batch in batches((row for row in rows if stored.get(row["id"]) != row["digest"]), 2000):
        database.alone("link/stage", rows=batch)
        outdated |= {row["id"] for row in batch} & stored.keys()
    transaction.run("link/adopt", outdated=list(outdated), measured=measured)


def apply_rules(transaction: Transaction) -> LinkReport:
    return {rule: transaction.run(f"link/{rule.lower()}")[0] for rule in track(RULES, "Linking")}
