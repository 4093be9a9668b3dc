from reviews.runner.frameworks import command, django, jest, playwright, pytest, vitest
from reviews.runner.frameworks.framework import Framework

FRAMEWORKS: dict[str, Framework] = {
    "command": command,
    "django": django,
    "jest": jest,
    "playwright": playwright,
    "pytest": pytest,
    "vitest": vitest,
}
