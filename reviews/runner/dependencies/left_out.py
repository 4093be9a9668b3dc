"""Tells whether a test failed for want of a package that could not be installed."""

import re
from collections.abc import Iterable

MODULES = {"mysqlclient": "mysqldb", "pillow": "pil", "pycairo": "cairo", "pygobject": "gi", "pyzmq": "zmq"}


def misses_a_package(message: str, left_out: Iterable[str]) -> bool:
    missing = set(re.findall(r"no module named '?(\w+)", message.lower()))
    for package in left_out:
        module = package.replace("-", "_")
        names = {module, module.removeprefix("python_"), module.removeprefix("py"), MODULES.get(package)}
        # A Node package is there, without what its script would have made, so it fails in its own code.
        if missing & names or f"/node_modules/{package}/" in message:
            return True
    return False
