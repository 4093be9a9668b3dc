"""The stand-in's state as GitHub's JSON, with every field that the OpenAPI description requires."""

import zlib

SOME_TIME = "2024-01-01T00:00:00Z"
TIMES = {"created_at": SOME_TIME, "updated_at": SOME_TIME}


def same(value, names):
    return dict.fromkeys(names.split(), value)


def urls(base, names):
    return {f"{name}_url": f"{base}/{name}" for name in names.split()}


def thing(number, url):
    return {"id": number, "node_id": f"N_{number}", "url": url}


def user(github, login):
    number = zlib.crc32(login.encode())
    url = f"{github.api}/user/{number}"
    return {
        **thing(number, url),
        **urls(url, "avatar events followers following gists html organizations received_events repos"),
        **urls(url, "starred subscriptions"),
        "login": login,
        "gravatar_id": "",
        "site_admin": False,
        "type": "Bot" if login.endswith("[bot]") else "User",
    }


def repository(repo):
    owner, name = repo.full_name.split("/")
    url = f"{repo.github.api}/repos/{repo.full_name}"
    return {
        **thing(repo.id, url),
        **urls(url, "archive assignees blobs branches collaborators comments commits compare contents clone"),
        **urls(
            url, "contributors deployments downloads events forks git_commits git_refs git_tags hooks git"
        ),
        **urls(
            url, "issue_comment issue_events issues keys labels languages merges milestones notifications"
        ),
        **urls(url, "pulls releases stargazers statuses subscribers subscription tags teams trees ssh svn"),
        **same(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers"),
        **same(0, "watchers_count network_count subscribers_count"),
        **same(False, "fork archived disabled has_downloads has_issues has_projects has_wiki has_pages"),
        **same(None, "description homepage language mirror_url license"),
        **TIMES,
        "has_discussions": False,
        "name": name,
        "full_name": repo.full_name,
        "owner": user(repo.github, owner),
        "html_url": repo.url,
        "private": True,
        "default_branch": "main",
        "pushed_at": SOME_TIME,
    }


def pull(pull):
    repo, github = pull.repo, pull.repo.github
    url = f"{github.api}/repos/{repo.full_name}/pulls/{pull.number}"
    links = "comments commits statuses html issue review_comments review_comment self"
    label = {
        **thing(1, url),
        **same(None, "archived_at archived_by"),
        "description": "",
        "color": "ffffff",
        "default": False,
    }

    def side(ref, sha, is_fork):
        home = repository(repo) | ({"id": repo.id + 1_000_000, "fork": True} if is_fork else {})
        return {"label": ref, "ref": ref, "sha": sha, "repo": home, "user": home["owner"]}

    return {
        **thing(pull.number, url),
        **urls(url, "comments commits diff issue patch review_comment review_comments statuses"),
        **same(0, "additions changed_files comments commits deletions review_comments"),
        **same(None, "assignee milestone auto_merge mergeable merged_by closed_at"),
        **same(False, "locked maintainer_can_modify"),
        **{name: getattr(pull, name) for name in ("number", "title", "body", "state", "draft", "updated_at")},
        "_links": same({"href": url}, links),
        "html_url": pull.url,
        "user": user(github, pull.author),
        "author_association": "NONE",
        "labels": [label | {"name": name} for name in pull.labels],
        "head": side(pull.branch, pull.head, pull.fork),
        "base": side(pull.base, pull.base_sha, False),
        "created_at": SOME_TIME,
        "merged": bool(pull.merge_commit),
        "merged_at": pull.updated_at if pull.merge_commit else None,
        "merge_commit_sha": pull.merge_commit,
        "mergeable_state": "unknown",
    }


def comment(repo, comment):
    api = f"{repo.github.api}/repos/{repo.full_name}/issues"
    return {
        **thing(comment.id, f"{api}/comments/{comment.id}"),
        **{name: getattr(comment, name) for name in ("body", "created_at", "updated_at")},
        "html_url": f"{repo.url}/pull/{comment.number}#issuecomment-{comment.id}",
        "issue_url": f"{api}/{comment.number}",
        "user": user(repo.github, comment.author),
        "author_association": "OWNER",  # misleading on purpose: it says nothing of an editor
    }


def ref(repo, branch):
    target = {"type": "commit", "sha": repo.branches[branch], "url": repo.url}
    return {"ref": f"refs/heads/{branch}", "node_id": branch, "url": repo.url, "object": target}


def check_run(repo, check):
    output = {name: check["output"].get(name) for name in ("title", "summary", "text")}
    return {
        **thing(check["id"], repo.url),
        **{
            name: check.get(name)
            for name in ("name", "head_sha", "status", "conclusion", "external_id", "details_url")
        },
        **same(None, "completed_at app"),
        "html_url": repo.url,
        "started_at": SOME_TIME,
        "check_suite": {"id": 1},
        "pull_requests": [],
        "output": output | {"annotations_count": len(check["annotations"]), "annotations_url": repo.url},
    }


def status(repo, status):
    fields = {name: status.get(name) for name in ("state", "description", "target_url", "context")}
    return {**thing(status["id"], repo.url), **TIMES, **same(None, "avatar_url creator"), **fields}


def workflow_run(repo, run):
    url = f"{repo.url}/actions/runs/{run['id']}"
    return {
        **thing(run["id"], url),
        **urls(url, "jobs logs check_suite cancel rerun artifacts workflow"),
        **{name: run[name] for name in ("name", "head_sha", "conclusion")},
        **same(repository(repo), "repository head_repository"),
        **same(None, "head_branch head_commit"),
        **same(1, "run_number run_attempt"),
        **TIMES,
        "html_url": url,
        "display_title": run["name"],
        "event": "pull_request",
        "status": "completed",
        "path": ".github/workflows/ci.yml",
        "workflow_id": zlib.crc32(run["name"].encode()),
        "pull_requests": [],
    }


def job(repo, run, name):
    url = f"{repo.url}/actions/runs/{run['id']}/job/{run['jobs'][name]}"
    return {
        **thing(run["jobs"][name], url),
        **urls(url, "run check_run"),
        **same(None, "workflow_name head_branch runner_id runner_name runner_group_id runner_group_name"),
        **same(SOME_TIME, "created_at started_at completed_at"),
        "run_id": run["id"],
        "head_sha": run["head_sha"],
        "name": name,
        "html_url": url,
        "status": "completed",
        "conclusion": run["conclusion"],
        "labels": [],
    }


def artifact(repo, name, number):
    return {
        **thing(number, repo.url),
        **TIMES,
        "name": name,
        "size_in_bytes": len(repo.github.stored[f"/storage/{number}"]),
        "archive_download_url": repo.url,
        "expired": False,
        "expires_at": None,
    }


def installation(github):
    return {
        **urls(github.url, "access_tokens html repositories"),
        **same(None, "single_file_name suspended_by suspended_at"),
        **TIMES,
        "id": 7,
        "app_id": github.app.id,
        "app_slug": github.app.manifest["name"],
        "target_id": 1,
        "target_type": "User",
        # The description asks for the fields of a user and of an enterprise at once.
        "account": user(github, "owner") | same("owner", "name slug") | TIMES,
        "repository_selection": "all",
        "events": [],
        "permissions": github.app.permissions,
    }
