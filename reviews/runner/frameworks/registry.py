from reviews.runner.frameworks import (
    command,
    django,
    go,
    jest,
    mocha,
    node,
    playwright,
    pytest,
    unittest,
    vitest,
)
from reviews.runner.frameworks.framework import Framework

FRAMEWORKS: dict[str, Framework] = {
    "command": command,
    "django": django,
    "go": go,
    "jest": jest,
    "mocha": mocha,
    "node": node,
    "playwright": playwright,
    "pytest": pytest,
    "unittest": unittest,
    "vitest": vitest,
}
