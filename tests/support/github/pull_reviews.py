"""The stand-in's pull request reviews."""

from tests.support.github.routes import REPO
from tests.support.github.server import route

REVIEWS = REPO + "/pulls/{pull_number}/reviews"


@route("POST", REVIEWS, "pull_requests:write")
def add_review(call):
    number = next(call.github.ids)
    url = f"{call.repo.pulls[int(call.args['pull_number'])].url}#pullrequestreview-{number}"
    review = {"id": number, "body": call.body["body"], "html_url": url, "state": "COMMENTED"}
    call.github.stored.setdefault(call.path, []).append(review)
    return review


@route("GET", REVIEWS, "pull_requests:read")
def reviews_of_pull(call):
    return call.page(call.github.stored.get(call.path, []))
