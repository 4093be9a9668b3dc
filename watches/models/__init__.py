from watches.models.branch import Branch
from watches.models.memory import Memory
from watches.models.watch import Watch

__all__ = ["Branch", "Memory", "Watch"]
