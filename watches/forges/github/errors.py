"""Why a call to GitHub failed. Each message is one line that is safe to show."""


class GitHubError(Exception):
    """Trying again at once would not help."""


class Refused(GitHubError):
    """The credentials are wrong, or lack a permission."""


class NotFound(Refused):
    """GitHub answers alike for what is not there and what may not be seen."""


class Rejected(GitHubError):
    """GitHub allowed the call and found fault with its content."""


class Unavailable(GitHubError):
    """GitHub is down or out of reach; a later try may work."""


class Pause(Unavailable):
    """Nothing more is asked of GitHub for some seconds, so that no worker is kept waiting."""

    seconds = 20


class RateLimited(Pause):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"GitHub's rate limit was reached. It lifts in about {-(-seconds // 60)} min.")
        self.seconds = seconds
