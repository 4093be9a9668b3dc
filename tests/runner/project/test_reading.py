"""A detected suite's settings, from the project's own CI files and scripts."""

import json
from textwrap import dedent

import pytest

from reviews.runner.project import suites
from reviews.runner.project.detected import DetectedSuite

CI = ".github/workflows/ci.yml"
PYTHON = {"tests/test_a.py": "def test_a(): pass\n", "pyproject.toml": "[project]\nname = 'shop'\n"}


@pytest.fixture
def read(repo):
    def read(files, framework="pytest", folder=""):
        head = repo.change({path: dedent(text) for path, text in (PYTHON | files).items()}, {}).head
        return suites.complete(DetectedSuite(name="a", folder=folder, framework=framework), head)

    return read


def workflow(*steps, **job):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    return {CI: json.dumps({"on": "pull_request", "jobs": {"test": job | {"steps": steps}}})}


def package(folder="", **fields):
    return {f"{folder}package.json": json.dumps(fields)}


def test_only_the_steps_that_tests_need_are_kept_in_order(read):
    suite = read(
        workflow(
            "sudo apt-get install gettext\nuv sync\nmkdir data  # for SQLite\necho ready",
            "uv run ruff format . && uv run mypy .",
            "echo x > tests/test_a.py\nrm -r tests",
            {"run": "touch failed", "if": "failure()"},
            "if [ -f absent.txt ]; then touch one; else touch other; fi",
            "cd tests && LANG=de uv run ../manage.py compilemessages",
            "uv run pytest -n auto -x --cov shop --junitxml=out.xml -o 'a=b c'",
            "npm run build",
        )
    )
    assert suite.build == [
        "mkdir -p data",
        "touch other",
        "cd tests && LANG=de python ../manage.py compilemessages",
    ]
    assert (suite.command, suite.sources) == ("python3 -m pytest -n auto -o 'a=b c'", (CI,))
    assert not suite.setup + suite.prepare + suite.requirements


def test_the_plainest_combination_is_taken_with_any_of_its_runtimes(read):
    matrix = {
        "os": ["windows-latest", "ubuntu-latest"],
        "python": ["3.10", "3.12", "3.13", "pypy3.10"],
        "db": ["postgres", "sqlite"],
        "exclude": [{"python": "3.13", "db": "sqlite"}],
        "include": [{"db": "sqlite", "extra": "lite"}],
    }
    suite = read(
        workflow(
            {"uses": "actions/setup-python@v5", "with": {"python-version": "${{ matrix.python }}"}},
            {"run": "pip install psycopg", "if": "matrix.db == 'postgres'"},
            "pip install -U pip tox '.[${{ matrix.extra }}]' 'pytest>=8'",
            'echo "DB=${{ matrix.db }}" >> $GITHUB_ENV',
            "pytest",
            strategy={"matrix": matrix},
            services={"db": {"image": "postgres:16"}},
        )
    )
    assert (suite.runtimes, suite.env, suite.services) == ({"python": "3.12 || 3.10"}, {"DB": "sqlite"}, [])
    assert suite.requirements == ["-e .[lite]", "pytest>=8"]


def test_plain_values_are_kept_and_credentials_are_not(read):
    key, token = "9f8e7d6c5b4a39281706f5e4d3c2b1a0", "ghp_" + "aB3" * 12
    env = {
        "DATABASE_URL": "postgresql://user:pass@localhost:5432/dummy",
        "JWT_SECRET": "sample",
        "REGION": "${{ secrets.REGION || 'eu' }}",
        "PAYMENTS": "${{ secrets.PAYMENTS }}",
        "REMOTE": "postgresql://user:hunter2@db.example.com/live",
        "ACCESS": token,
        "SIGNING_KEY": key,
    }
    suite = read(workflow("seed --token $ACCESS", "pytest", env=env))
    kept = {name: env[name] for name in ("DATABASE_URL", "JWT_SECRET")}
    assert suite.env == kept | {"REGION": "eu", "SIGNING_KEY": "a" * 32}
    assert "PAYMENTS, REMOTE, ACCESS" in suite.left_out[0]
    assert not any(secret in suite.model_dump_json() for secret in (key, token, "hunter2"))


COMPOSE = {
    "compose.yml": """
        services:
          db: {image: "postgres:17", environment: ["POSTGRES_DB=${NAME:-none}", POSTGRES_USER=shop]}
          cache: {image: redis}
    """,
}


def test_a_compose_database_is_started_before_the_steps_that_need_it(read):
    files = {
        ".env": "NAME=orders\nDB_HOST=db\nDB_PORT=5432\n",
        "scripts/test.sh": 'cd "$(dirname "$0")/.."\n'
        'alembic upgrade head\nmkdir out\ncoverage run -m pytest "$@"\n',
    }
    suite = read(
        COMPOSE | files | workflow("docker compose up -d db", "mkdir logs", "bash scripts/test.sh tests")
    )
    assert [(s.name, s.user, s.database) for s in suite.services] == [("postgres", "shop", "orders")]
    assert (suite.build, suite.prepare) == (["mkdir -p logs"], ["alembic upgrade head", "mkdir -p out"])
    assert (suite.command, suite.env) == (
        "python3 -m pytest tests",
        {"DB_HOST": "127.0.0.1", "DB_PORT": "${PGPORT}"},
    )


def test_without_ci_a_sample_that_points_at_a_compose_service_starts_it(read):
    suite = read(COMPOSE | {".env.example": "CACHE=redis://cache:6379/2\n"}, "jest")
    assert [service.name for service in suite.services] == ["redis"]
    assert suite.env == {"CACHE": "redis://127.0.0.1:${REDIS_PORT}/2"}


def test_local_actions_and_reusable_workflows_are_followed(read):
    files = {
        CI: "on: push\njobs: {a: {uses: ./.github/workflows/shared.yml, with: {group: qa}}}",
        ".github/workflows/shared.yml": """
            on: workflow_call
            jobs:
              a:
                steps:
                  - {uses: ./.github/actions/setup, with: {name: "${{ inputs.group }}"}}
                  - run: pytest
        """,
        ".github/actions/setup/action.yml": 'runs: {steps: [{run: "uv sync --group ${{ inputs.name }}"}]}',
        "uv.lock": "",
    }
    assert read(files).requirements == ["--group qa"]


SAME_PROJECT = {
    "tox.ini": """
        [tox]
        envlist = lint, py{311,312}-{pg,lite}
        [testenv]
        deps =
            six
            pg: psycopg
        setenv = MODE = {env:MODE:test}
        commands = pytest -n 2 {posargs}
    """,
    "tox.toml": """
        [env_run_base]
        deps = ["six"]
        set_env = {MODE = "test"}
        commands = [["pytest", "-n", "2", {replace = "posargs", extend = true}]]
    """,
    "noxfile.py": """
        NEEDS = [".", "six"]
        def tests(session):
            session.install(*NEEDS)
            session.run("pytest", "-n", "2", *session.posargs, env={"MODE": "test"})
    """,
    "Makefile": "N ?= 2\nexport MODE = test\ndeps:\n\tpip install . six\n"
    "test: deps\n\t@venv/bin/pytest -n $(N)\n",
    ".travis.yml": "env: {global: [MODE=test]}\ninstall: pip install . six\nscript: [flake8, pytest -n 2]",
    ".gitlab-ci.yml": """
        .python: &python {before_script: [pip install . six]}
        .base: {variables: {MODE: test}}
        test: {<<: *python, extends: .base, script: [pytest -n 2]}
    """,
    ".circleci/config.yml": """
        commands: {setup: {steps: [run: pip install . six]}}
        jobs: {test: {environment: {MODE: test}, steps: [checkout, setup, run: {command: pytest -n 2}]}}
    """,
}


@pytest.mark.parametrize("path", SAME_PROJECT)
@pytest.mark.parametrize("on_windows", [False, True])
def test_every_source_gives_the_same_suite(read, path, on_windows):
    text = dedent(SAME_PROJECT[path])
    suite = read({path: "\ufeff" + text.replace("\n", "\r\n") if on_windows else text})
    assert (suite.command, suite.env, suite.sources) == ("python3 -m pytest -n 2", {"MODE": "test"}, (path,))
    assert sorted(suite.requirements) == ["-e .", "six"]


def test_package_scripts_are_followed_to_the_tool(read):
    scripts = {
        "pretest": "run-s lint gen",
        "lint": "eslint .",
        "gen": "node gen.js",
        "test": "cross-env TZ=UTC nyc --reporter lcov npm run unit -- --bail",
        "unit": "mocha -R dot --require ./setup.js 'test/**/*.js'",
    }
    suite = read(package(scripts=scripts), "mocha")
    assert (suite.command, suite.env) == ("mocha --require ./setup.js 'test/**/*.js'", {"TZ": "UTC"})
    assert suite.build == ["npm run gen"]


def test_a_workspace_package_with_no_committed_entry_is_built_first(read):
    files = package(workspaces=["libs/*"]) | {"libs/plain/index.js": ""}
    files |= package(
        "libs/app/", name="app", scripts={"test": "jest"}, dependencies={"ui": "*", "plain": "*"}
    )
    files |= package(
        "libs/ui/", name="ui", main="dist/a.js", scripts={"build": "tsc"}, dependencies={"core": "*"}
    )
    files |= package("libs/core/", name="core", exports={".": "./dist/a.js"}, scripts={"build": "tsc"})
    files |= package("libs/plain/", name="plain", main="index.js", scripts={"build": "tsc"})
    assert read(files, "jest", "libs/app").build == [
        "cd ../core && npm run build",
        "cd ../ui && npm run build",
    ]


@pytest.mark.parametrize(
    ("steps", "command", "said"),
    [
        (["pytest -m slow", "pytest -m 'not slow'"], "", ""),
        (["pytest tests/unit"], "", ""),
        (["pytest tests", "pytest examples"], "python3 -m pytest tests examples", ""),
        (["pytest tests"], "python3 -m pytest tests", "examples/test_c.py"),
        (["pytest -m 'not slow'"], "python3 -m pytest -m 'not slow'", "not slow"),
    ],
)
def test_no_test_is_left_out_unsaid(read, steps, command, said):
    suite = read(workflow(*steps) | {"tests/unit/test_b.py": "", "examples/test_c.py": ""})
    assert suite.command == command
    assert [said in sentence for sentence in suite.left_out] == [True] * bool(said)


def test_each_test_command_is_listed_with_its_folder(repo):
    files = workflow(
        "coverage run site/manage.py test",
        "python -m unittest discover -s tools",
        "cd api && go test -v ./...",
        "cargo test --all",
        "pnpm --filter web test",
        "pytest --version",
    )
    files |= package(workspaces=["web"], scripts={"test": "eslint ."})
    files |= package("web/", name="web", scripts={"test": "tsx --test src/*.test.ts"})
    found = suites.tested_with(repo.change(files, {}).head)
    assert [(suite.folder, suite.framework, suite.command) for suite in found] == [
        ("site", "django", ""),
        ("", "unittest", "python3 -m unittest discover -s tools"),
        ("api", "go", "go test ./..."),
        ("", "command", "cargo test --all"),
        ("web", "node", "tsx --test src/*.test.ts"),
    ]


@pytest.mark.parametrize(
    "files",
    [
        package(scripts={"test": "npm test; " * 50}),
        {"Makefile": "A = $(A)$(A)$(A)$(A)\ntest: test\n\t$(A)\n\tmake test\n\tmake test\n"},
        {
            "tox.ini": "[tox]\nenvlist="
            + "{a,b,c}" * 50
            + "\n[testenv]\ncommands="
            + "{[testenv]commands}" * 50
        },
        {"noxfile.py": "x = " + "[" * 50_000},
        {CI: "test: " + "[" * 100_000},
        {CI: "jobs: {test: {uses: ./.github/workflows/ci.yml, steps: 3, strategy: [], env: [[]]}}"},
        workflow("A=aaaa\n" + "A=$A$A\n" * 200 + 'echo "$(' * 2000, "cd /\ncd ..\npytest"),
    ],
    ids=["scripts", "make", "tox", "nox", "nesting", "types", "shell"],
)
def test_files_without_end_or_sense_give_a_bare_suite(read, files):
    assert read(files) == DetectedSuite(name="a", framework="pytest")


def test_a_job_counts_even_if_its_script_hides_the_tool(read):
    files = workflow("npm run build", "npm test", env={"TZ": "UTC"})
    suite = read(files | package(scripts={"test": "node start.js", "build": "tsc"}), "mocha")
    assert (suite.command, suite.build, suite.env) == ("", ["npm run build"], {"TZ": "UTC"})


def test_a_script_is_known_as_djangos_runner_by_what_it_does(read):
    script = "from django.test.runner import DiscoverRunner\nDiscoverRunner().run_tests(['.'])\n"
    files = workflow("python seed.py", "coverage run check.py --fast") | {"check.py": script, "seed.py": ""}
    suite = read(files, "django")
    assert (suite.command, suite.build) == ("python3 check.py --fast", ["python seed.py"])


@pytest.mark.parametrize(
    ("manage", "modules", "chosen"),
    [
        (
            "import django",
            ["shop/settings/base", "shop/settings/dev", "shop/settings/test"],
            "shop.settings.test",
        ),
        ("import django", ["shop/settings", "shop/local_settings", "a/b/settings"], "shop.local_settings"),
        ("import django", ["shop/settings/production"], None),
        ("os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'a')", ["shop/settings/test"], None),
    ],
)
def test_djangos_settings_are_chosen_only_when_nothing_names_them(read, manage, modules, chosen):
    suite = read({"manage.py": manage} | {f"{module}.py": "" for module in modules}, "django")
    assert suite.env.get("DJANGO_SETTINGS_MODULE") == chosen


def test_a_key_that_ci_draws_gets_a_placeholder_of_its_form(read):
    draw = 'KEY=$(openssl rand -hex 16)\necho "COOKIE_SECRET=$KEY" >> $GITHUB_ENV'
    suite = read(workflow(draw, 'echo "DAY=$(date)" >> $GITHUB_ENV', "pytest"))
    assert suite.env == {"COOKIE_SECRET": "a" * 32}


def test_nodes_runner_is_found_behind_glob(read):
    files = package(scripts={"test": 'glob -c "tsx --test" "test/**/*.ts"'}) | {"test/a.test.ts": ""}
    assert read(files, "node").command == 'glob -c "tsx --test" "test/**/*.ts"'


DATABASE = {
    "services": {"db": {"image": "postgres"}},
    "env": {"DATABASE_URL": "postgres://postgres@db/postgres"},
}
LOOP = 'for f in sql/*.sql; do\necho "$f"\npsql "$DATABASE_URL" -f "$f"\ndone'


@pytest.mark.parametrize(
    ("step", "kept"),
    [
        ("sh migrate.sh", ["sh migrate.sh"]),
        (LOOP, ['for each in sql/*.sql; do psql "${DATABASE_URL}" -f "${each}" || exit; done']),
        ("psql $DATABASE_URL < schema.sql", ['psql "${DATABASE_URL}" < schema.sql']),
        ("docker compose exec -T db psql -U postgres < schema.sql", ["psql -U postgres < schema.sql"]),
        ("docker compose exec db pg_isready", []),
        ("for i in 1 2 3; do pg_isready && break; sleep 1; done", []),
        ("for d in a b; do pip install -r $d.txt; pytest $d; done", []),
    ],
)
def test_a_step_may_loop_over_files_or_read_one(read, step, kept):
    suite = read({"migrate.sh": LOOP} | workflow(step, "pytest", **DATABASE))
    assert (suite.prepare, suite.left_out, suite.requirements) == (kept, (), [])


def test_a_loop_that_cannot_be_repeated_is_named(read):
    suite = read(workflow("for d in a b; do (cd $d && ./gen); done", "pytest"))
    assert not suite.build
    assert "./gen" in suite.left_out[0]


@pytest.mark.parametrize(
    "steps",
    [
        ["set -a; . ./ci.env; set +a; OTHER=1; pytest"],
        ["export $(grep -v '^#' ci.env | xargs)\npytest"],
        ["cat ci.env >> $GITHUB_ENV", "pytest"],
        ["make test"],
    ],
)
def test_variables_come_from_a_file_that_a_step_exports(read, steps):
    files = {"ci.env": "# For CI\nMODE=test\n", "Makefile": "-include ci.env\nexport\ntest:\n\tpytest\n"}
    suite = read(files | workflow(*steps))
    assert (suite.env, suite.build) == ({"MODE": "test"}, [])


def test_a_recipe_names_its_target_and_prerequisites(read):
    rules = "out/a.json: gen.py\n\tmkdir $(@D)\n\tpython $< > $@\n\ttouch $@\ntest: out/a.json\n\tpytest\n"
    suite = read({"Makefile": rules, "gen.py": ""})
    assert (suite.build, suite.left_out) == (["mkdir -p out", "python gen.py > out/a.json"], ())


def test_sql_that_compose_mounts_for_a_new_database_is_loaded_first(read):
    volumes = ["data:/var/lib/postgresql/data", "./sql:/docker-entrypoint-initdb.d:ro"]
    compose = json.dumps({"services": {"db": {"image": "postgres", "volumes": volumes}}})
    steps = workflow("docker compose up -d", "alembic upgrade head", "pytest")
    assert read({"compose.yml": compose, "sql/a.sql": ""} | steps).prepare == [
        'for each in sql/*.sql; do psql -v ON_ERROR_STOP=1 -f "${each}" || exit; done',
        "alembic upgrade head",
    ]
