"""Checked tables into the graph and out again, and the links that are derived there."""

from enfilade_loader.graph.exporting import export
from enfilade_loader.graph.linking import link
from enfilade_loader.graph.loading import load
from enfilade_loader.graph.report import LinkReport, LoadReport, NeedsConsent
from enfilade_loader.graph.schema import settings

__all__ = ["LinkReport", "LoadReport", "NeedsConsent", "export", "link", "load", "settings"]
