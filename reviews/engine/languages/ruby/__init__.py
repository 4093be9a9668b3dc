from reviews.engine.languages.language import Language
from reviews.engine.languages.routing.project import RouteFinder


class Ruby(Language):
    """Only its routes are read. It claims no ending, so its files still count as unread."""

    name = "ruby"
    endings = ()

    def route_finders(self) -> list[RouteFinder]:
        from reviews.engine.languages.ruby.routes import find

        return [find]
