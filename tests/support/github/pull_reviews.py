"""The stand-in's pull request reviews."""

from tests.support.github.routes import REPO
from tests.support.github.server import route

REVIEWS = REPO + "/pulls/{pull_number}/reviews"


@route("POST", REVIEWS, "pull_requests:write")
def add_review(call):
    number, pull = next(call.github.ids), call.repo.pulls[int(call.args["pull_number"])]
    url = f"{pull.url}#pullrequestreview-{number}"
    review = {
        "id": number,
        "node_id": f"PRR_{number}",
        "user": None,
        "body": call.body["body"],
        "state": "COMMENTED",
        "commit_id": call.body["commit_id"],
        "html_url": url,
        "pull_request_url": pull.url,
        "author_association": "OWNER",
        "_links": {"html": {"href": url}, "pull_request": {"href": pull.url}},
    }
    call.status = 200
    call.github.stored.setdefault(call.path, []).append(review)
    return review


@route("GET", REVIEWS, "pull_requests:read")
def reviews_of_pull(call):
    return call.page(call.github.stored.get(call.path, []))
