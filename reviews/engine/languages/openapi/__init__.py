from reviews.engine.languages.language import Language
from reviews.engine.languages.routing.project import RouteFinder


class OpenApi(Language):
    """Descriptions are found by name, since most YAML and JSON files are something else."""

    name = "openapi"
    endings = ()

    def route_finders(self) -> list[RouteFinder]:
        from reviews.engine.languages.openapi.routes import find

        return [find]
