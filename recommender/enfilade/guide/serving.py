"""What a long-running server asks of the guide."""

from contextlib import suppress
from typing import get_args

from enfilade.guide.catalogue import Catalogue
from enfilade.guide.recommending import choose
from enfilade.query import Mode, Request
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.settings import configured_server


class Serving(Catalogue):
    def warm(self) -> None:
        """Fit all that a visitor's first requests would otherwise wait for."""
        edition = self.edition
        for mode in get_args(Mode):
            edition.scorer(choose(edition.museum, Request(), mode))
        self.welcome()
        with suppress(EnfiladeError):  # a museum can have nothing to tour
            self.tour(stops=1)

    def shed(self) -> None:
        """Drop the models that nobody has used since the last call, which would otherwise be refitted for ever."""
        self.warm()
        with self._refitting:
            models = self.edition.models
            for choice, model in list(models.items()):
                if not model.wanted:
                    del models[choice]
                model.wanted = False

    def is_quick(self, request: Request) -> bool:
        """Whether this takes less time to answer than to hand to another thread."""
        edition = self.edition
        return (
            request.method is request.steps is request.engine is None
            and len(request.views) + request.top <= 200
            and choose(edition.museum, request, request.mode or "general") in edition.models
        )

    def revive(self) -> None:
        """Start the home's own database again if it died. One that was stopped on purpose stays stopped."""
        from enfilade_cypher.server import LocalServer

        server = LocalServer(self.home)
        if configured_server() is None and server.died:
            server.start()
