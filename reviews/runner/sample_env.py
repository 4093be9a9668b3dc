"""Many projects start only once their sample settings are copied to `.env`, which is never committed."""

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.runner.manifests import folders_up, join

SAMPLES = (".env.test.example", ".env.example", ".env.sample", ".env.template", ".env.dist", "example.env")
CI_FILES = (".github/workflows/", ".travis.yml", ".gitlab-ci.yml", ".circleci/")


def env_samples(snapshot: Snapshot, suite: Suite) -> dict[str, str]:
    """Each `.env` to write, and its sample. An owner who gives steps has said what the suite needs."""
    if suite.setup or suite.build or suite.prepare or suite.framework == "command":
        return {}
    names: tuple[str, ...] = SAMPLES
    if suite.framework in ("pytest", "django", "unittest", "go"):
        # Python settings tend to have defaults that need no server, which a sample would replace.
        ci = snapshot.texts(path for path in snapshot.files if path.startswith(CI_FILES)).values()
        names = tuple(name for name in SAMPLES if any(name in text for text in ci))
    found = {}
    for folder in folders_up(suite.folder):
        samples = [path for name in names if (path := join(folder, name)) in snapshot.files]
        if samples and not any(join(folder, own) in snapshot.files for own in (".env", ".env.test")):
            found[join(folder, ".env")] = samples[0]
    return found
