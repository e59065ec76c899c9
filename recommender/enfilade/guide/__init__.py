"""The use cases. The command line, the HTTP API and Python programs all call `Guide`."""

from enfilade.guide.catalogue import Catalogue
from enfilade.guide.curating import Curating
from enfilade.guide.erasing import Erasing
from enfilade.guide.evaluating import Evaluating
from enfilade.guide.experimenting import Experimenting
from enfilade.guide.interviewing import Interviewing
from enfilade.guide.loading import Loading
from enfilade.guide.reporting import Reporting
from enfilade.guide.serving import Serving
from enfilade.guide.studio import Studio
from enfilade.guide.visiting import Visiting


class Guide(
    Reporting,
    Curating,
    Experimenting,
    Visiting,
    Serving,
    Studio,
    Catalogue,
    Interviewing,
    Erasing,
    Evaluating,
    Loading,
):
    """One museum. Open it with `Guide.open(home)`; it is safe to share between threads."""
