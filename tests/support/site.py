"""A small site with no dependencies. It serves the files in pages/."""

import yaml

from reviews.pipeline.compare_pages import compare_pages
from reviews.runner.options import RunOptions
from tests.support.reviews import analysis_of, review_of

SERVER = """
    import http.server, os, pathlib, time, uuid

    STARTED = uuid.uuid4().hex

    class Handler(http.server.BaseHTTPRequestHandler):
        def answer(self, status, text="", **headers):
            self.send_response(status)
            for name, value in {"Content_Type": "text/html", **headers}.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(text.encode())

        def do_GET(self):
            file = pathlib.Path("pages", self.path.strip("/") + ".html")
            text = file.read_text() if file.exists() else ""
            if not text:
                self.answer(404)
            elif text.startswith("redirect "):
                self.answer(302, Location=text.split()[1])
            elif "members only" in text and "member=yes" not in self.headers.get("Cookie", ""):
                self.answer(302, Location="/door")
            else:
                text = text.replace("NOW", str(time.time())).replace("STARTED", STARTED)
                text = text.replace("SECRET", os.environ.get("SECRET", ""))
                self.answer(200, f"<!doctype html><html lang=en><title>Site</title>{text}")

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            print("was posted to", self.path)
            cookie = "member=yes" if body == b"word=open-sesame" else "member=no"
            self.answer(302, Location="/door", Set_Cookie=cookie)

    http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""
DOOR = "<form method=post><label>Word <input type=password name=word></label><button>Enter</button></form>"


def site(pages, **app):
    """The files of a site whose review.yml lists all of these pages."""
    settings = {"command": "python site_server.py", "pages": [f"/{name}" for name in pages], **app}
    config = {".localdost/review.yml": yaml.safe_dump({"app": settings}), "site_server.py": SERVER}
    return config | edited({"door": DOOR, **pages})


def edited(pages):
    return {f"pages/{name}.html": text for name, text in pages.items()}


def compared(change, progress=None, **options):
    extra = {"progress": progress} if progress else {}
    return compare_pages(analysis_of(change), review_of(change), RunOptions(**options), **extra)


def by_address(found):
    return {page.address: page for page in found.comparison.pages}
