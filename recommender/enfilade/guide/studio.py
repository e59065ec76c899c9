"""What the curators' studio asks: exploring the graph, trying thresholds, and drawing the building."""

from __future__ import annotations

from typing import TYPE_CHECKING

from enfilade.curation import exploring
from enfilade.guide.touring import Touring
from enfilade.museum import Row

if TYPE_CHECKING:
    from enfilade.curation.drawing import Stroke


class Studio(Touring):
    def search(self, text: str) -> list[Row]:
        """Works, on view or not, that have these words in any property."""
        return exploring.search(self.museum, text)

    def surroundings(self, work: str) -> Row:
        return exploring.surroundings(self.database, self.museum, work)

    def preview_link(self, setting: str, value: float) -> Row:
        """What `link` would add and remove with this setting. Nothing is changed."""
        from enfilade_loader.graph.schema import checked

        return exploring.preview(self.database, self.museum, setting, checked({setting: value})[setting])

    def layout(self) -> Row:
        from enfilade.curation.drawing import layout

        return layout(self.database)

    def set_floor_picture(self, floor: str, picture: bytes) -> None:
        from enfilade.curation.drawing import set_picture

        set_picture(self.database, floor, picture)

    def draw(self, stroke: Stroke) -> None:
        """Change the drawing of the building. NEARBY follows it at the next `link`."""
        from enfilade.curation.drawing import draw

        draw(self.database, stroke)

    def traffic_map(self, floor: str) -> str:
        """A floor as SVG, with how many visitors each room had, and the flows between rooms."""
        from enfilade.curation.floors import traffic_map

        museum = self.museum
        return traffic_map(museum, floor, picture=self._pictures(museum, [floor], None).get(floor))
