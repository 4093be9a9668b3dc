"""No sandbox, for code that the owner trusts. Limits still hold, and the server's own settings stay out."""

import os
import sys

from reviews.runner.sandbox.plan import SYSTEM_PATH, Launch, Overlay, Plan

KEPT_VARIABLES = (
    *("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TMPDIR", "DISPLAY", "JAVA_HOME"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
)


class Trusted:
    name = "none"
    isolates = False
    uses_host_tools = True

    def supports(self, overlay: Overlay) -> bool:
        return False

    def launch(self, plan: Plan) -> Launch:
        kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        return Launch([sys.executable, "-I", "-S", f"{plan.support}/agent.py"], {"PATH": SYSTEM_PATH} | kept)
