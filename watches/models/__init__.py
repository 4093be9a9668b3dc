from watches.models.branch import Branch
from watches.models.github import GitHubConnection, GitHubLink, KnownPull
from watches.models.memory import Memory
from watches.models.watch import Watch

__all__ = ["Branch", "GitHubConnection", "GitHubLink", "KnownPull", "Memory", "Watch"]
