"""The endpoints that localdost uses, with the limits that GitHub is known to enforce."""

from datetime import UTC, datetime, timedelta
from functools import cache
from types import SimpleNamespace

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.github import shapes
from tests.support.github.server import Answer, route
from tests.support.github.shapes import same
from tests.support.github.state import NO_COMMIT

REPO = "/repos/{owner}/{repo}"


def found(mapping, key):
    if key not in mapping:
        raise Answer(404, "Not Found")
    return mapping[key]


def newest_first(call, items):
    by_time = call.query.get("sort") == "updated"
    return sorted(items, key=lambda item: item.updated_at)[::-1] if by_time else list(items)


# Accounts and Apps


@route("GET", "/user")
def own_user(call):
    if call.who.login.endswith("[bot]"):
        raise Answer(403, "Resource not accessible by integration")
    profile = same(None, "bio blog company email hireable location name")
    numbers = same(0, "followers following public_gists public_repos")
    return shapes.user(call.github, call.who.login) | profile | numbers | shapes.TIMES


@route("POST", "/api/graphql")
def graphql(call):
    call.status = 200
    if "userContentEdits" in call.body["query"]:
        asked = call.body["variables"]
        comments = {
            f"N_{c.id}": c for repo in call.github.repositories.values() for c in repo.comments.values()
        }
        newest = found(comments, asked["id"]).edits[::-1][: asked["count"]]
        return {"data": {"node": {"userContentEdits": {"nodes": newest}}}}
    return {"data": {"viewer": {"login": call.who.login}}}


@route("GET", "/user/repos")
def own_repositories(call):
    return call.page([shapes.repository(repo) for repo in call.github.repositories.values()])


@route("GET", "/installation/repositories")
def installed_repositories(call):
    return call.page([shapes.repository(repo) for repo in call.github.repositories.values()], "repositories")


@cache
def app_key():
    return rsa.generate_private_key(65537, 2048)


@route("POST", "/app-manifests/{code}/conversions")
def convert_manifest(call):
    github, code = call.github, call.args["code"]
    manifest = found(github.manifests, code)
    del github.manifests[code]
    slug, permissions = manifest["name"], dict(manifest["default_permissions"])
    github.app = app = SimpleNamespace(
        id=next(github.ids), key=app_key(), login=f"{slug}[bot]", manifest=manifest, permissions=permissions
    )
    app.webhook_secret = "a-secret-of-the-app" if "hook_attributes" in manifest else None
    forms = (serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL)
    return {
        **shapes.thing(app.id, github.url),
        **shapes.TIMES,
        **same(slug, "name slug description client_id client_secret"),
        **same(f"{github.url}/github-apps/{slug}", "html_url external_url"),
        "owner": shapes.user(github, "owner"),
        "permissions": permissions,
        "events": manifest.get("default_events", []),
        "webhook_secret": app.webhook_secret,
        "pem": app.key.private_bytes(*forms, serialization.NoEncryption()).decode(),
    }


@route("GET", "/app/installations", "jwt")
def installations(call):
    return [shapes.installation(call.github)]


@route("GET", REPO + "/installation", "jwt")
def installation(call):
    return shapes.installation(call.github)


@route("POST", "/app/installations/{installation_id}/access_tokens", "jwt")
def installation_token(call):
    app = call.github.app
    names = ("actions", "checks", "contents", "pull_requests", "statuses")
    without = [f"{name}:write" for name in names if app.permissions.get(name) != "write"]
    without += [f"{name}:read" for name in names if name not in app.permissions]
    expiry = (datetime.now(UTC) + timedelta(hours=1)).isoformat(timespec="seconds")
    return {"token": call.github.add_token(app.login, without, "ghs"), "expires_at": expiry}


# Repositories and pull requests


@route("GET", REPO)
def repository(call):
    return shapes.repository(call.repo)


@route("GET", REPO + "/collaborators/{username}/permission")
def permission(call):
    role = call.repo.roles.get(call.args["username"], "read")
    return {"permission": role, "role_name": role, "user": None}


@route("GET", REPO + "/git/ref/{ref}", "contents:read")
def one_ref(call):
    branch = call.args["ref"].removeprefix("heads/")
    found(call.repo.branches, branch)
    return shapes.ref(call.repo, branch)


@route("GET", REPO + "/git/matching-refs/{ref}", "contents:read")
def matching_refs(call):
    start = call.args["ref"].removeprefix("heads/")
    return [shapes.ref(call.repo, branch) for branch in call.repo.branches if branch.startswith(start)]


@route("GET", REPO + "/pulls", "pull_requests:read")
def pulls(call):
    state, base = call.query.get("state", "open"), call.query.get("base")
    chosen = [p for p in call.repo.pulls.values() if state in ("all", p.state) and base in (None, p.base)]
    return [shapes.pull(pull) for pull in call.page(newest_first(call, chosen))]


@route("POST", REPO + "/pulls", "pull_requests:write")
def open_pull(call):
    branches, body = call.repo.branches, call.body
    if not {body["head"], body["base"]} <= branches.keys():
        raise Answer(422, "Validation Failed")
    details = {name: body[name] for name in ("title", "body", "draft") if name in body}
    pull = call.repo.add_pull(body["head"], body["base"], author=call.who.login, **details)
    pull.move_to(branches[body["head"]], "opened")
    return shapes.pull(pull)


@route("GET", REPO + "/pulls/{pull_number}", "pull_requests:read")
def pull(call):
    return shapes.pull(found(call.repo.pulls, int(call.args["pull_number"])))


# Comments


def comment_text(call):
    if len(call.body["body"]) > 65_536:
        raise Answer(422, "Body is too long (maximum is 65536 characters)")
    return call.body["body"]


def named_comment(call):
    return found(call.repo.comments, int(call.args["comment_id"]))


@route("GET", REPO + "/issues/{issue_number}/comments", "pull_requests:read")
def comments_of_pull(call):
    comments = found(call.repo.pulls, int(call.args["issue_number"])).comments
    return [shapes.comment(call.repo, comment) for comment in call.page(comments)]


@route("POST", REPO + "/issues/{issue_number}/comments", "pull_requests:write")
def add_comment(call):
    pull = found(call.repo.pulls, int(call.args["issue_number"]))
    return shapes.comment(call.repo, pull.say(call.who.login, comment_text(call)))


@route("GET", REPO + "/issues/comments", "pull_requests:read")
def all_comments(call):
    comments = newest_first(call, call.repo.comments.values())
    return [shapes.comment(call.repo, comment) for comment in call.page(comments)]


@route("GET", REPO + "/issues/comments/{comment_id}", "pull_requests:read")
def one_comment(call):
    return shapes.comment(call.repo, named_comment(call))


@route("PATCH", REPO + "/issues/comments/{comment_id}", "pull_requests:write")
def edit_comment(call):
    comment = named_comment(call)
    call.repo.pulls[comment.number].edit(comment, call.who.login, comment_text(call))
    return shapes.comment(call.repo, comment)


@route("POST", REPO + "/issues/comments/{comment_id}/reactions", "pull_requests:write")
def react(call):
    named_comment(call).reactions.append(call.body["content"])
    return {"id": 1, "node_id": "N_1", "user": None, "created_at": shapes.SOME_TIME, **call.body}


# Checks and statuses


def write_check(call, check):
    output = call.body.get("output", {})
    if not call.who.login.endswith("[bot]"):
        raise Answer(403, "You must authenticate via a GitHub App.")
    too_long = any(len(output.get(name, "").encode()) > 65_535 for name in ("summary", "text"))
    if too_long or len(output.get("annotations", [])) > 50:
        raise Answer(422, "Invalid request.")
    assert "conclusion" in call.body or "conclusion" not in check, "a finished check run was reopened"
    check.update(call.body, annotations=check["annotations"] + output.get("annotations", []))
    call.repo.check_runs[check["id"]] = check
    return shapes.check_run(call.repo, check)


@route("POST", REPO + "/check-runs", "checks:write")
def create_check(call):
    return write_check(call, {"id": next(call.github.ids), "annotations": []})


@route("PATCH", REPO + "/check-runs/{check_run_id}", "checks:write")
def update_check(call):
    return write_check(call, found(call.repo.check_runs, int(call.args["check_run_id"])))


@route("GET", REPO + "/commits/{ref}/check-runs", "checks:read")
def checks(call):
    named = [c for c in call.repo.checks_on(call.args["ref"]) if c["name"] == call.query["check_name"]]
    return call.page([shapes.check_run(call.repo, check) for check in named], "check_runs")


@route("GET", REPO + "/check-runs/{check_run_id}/annotations", "checks:read")
def annotations(call):
    rest = same(None, "start_column end_column raw_details") | {"blob_href": call.repo.url}
    return call.page(
        [rest | note for note in call.repo.check_runs[int(call.args["check_run_id"])]["annotations"]]
    )


@route("POST", REPO + "/statuses/{sha}", "statuses:write")
def add_status(call):
    if call.args["sha"] == NO_COMMIT or len(call.body.get("description", "")) > 140:
        raise Answer(422, "Validation Failed")
    call.repo.statuses.append({"id": next(call.github.ids), "sha": call.args["sha"], **call.body})
    return shapes.status(call.repo, call.repo.statuses[-1])


@route("GET", REPO + "/commits/{ref}/status", "statuses:read")
def combined_status(call):
    latest = {status["context"]: status for status in call.repo.statuses_on(call.args["ref"])}
    page = call.page([shapes.status(call.repo, status) for status in latest.values()], "statuses")
    about = {"state": "pending", "sha": call.args["ref"], "repository": shapes.repository(call.repo)}
    return page | about | same(call.repo.url, "commit_url url")


# Actions


def named_run(call):
    return found({run["id"]: run for run in call.repo.workflow_runs}, int(call.args["run_id"]))


@route("GET", REPO + "/actions/runs", "actions:read")
def workflow_runs(call):
    runs = [run for run in call.repo.workflow_runs if call.query.get("head_sha") in (None, run["head_sha"])]
    return call.page([shapes.workflow_run(call.repo, run) for run in runs[::-1]], "workflow_runs")


@route("GET", REPO + "/actions/runs/{run_id}/jobs", "actions:read")
def jobs(call):
    run = named_run(call)
    return call.page([shapes.job(call.repo, run, name) for name in run["jobs"]], "jobs")


@route("GET", REPO + "/actions/artifacts", "actions:read")
@route("GET", REPO + "/actions/runs/{run_id}/artifacts", "actions:read")
def artifacts(call):
    runs = [named_run(call)] if "run_id" in call.args else call.repo.workflow_runs
    listed = [shapes.artifact(call.repo, *artifact) for run in runs for artifact in run["artifacts"].items()]
    return call.page(listed, "artifacts")


@route("GET", REPO + "/actions/jobs/{job_id}/logs", "actions:read")
@route("GET", REPO + "/actions/artifacts/{artifact_id}/{archive_format}", "actions:read")
def download(call):
    raise Answer(
        302, Location=f"{call.github.url}/storage/{call.args.get('job_id') or call.args['artifact_id']}"
    )
