"""The account of a divided search, as it appears in the call's `Stats`."""

from cspkit.budget import Stats


class Ledger:
    def __init__(self, stats: Stats, workers: int) -> None:
        self.stats, self.workers = stats, workers
        self.parts = 0
        self.seconds = self.longest = 0.0  # of the parts
        self.discarded = 0.0  # seconds in dividing, and in searches that were then begun again

    def enter(self, effort: Stats, *, kept: bool = False, discarded: bool = False) -> None:
        """Add a worker's effort. A try at the whole question is neither of the two."""
        add_effort(self.stats, effort)
        seconds = effort.seconds - effort.build_seconds
        if kept:
            self.parts += 1
            self.seconds += seconds
            self.longest = max(self.longest, seconds)
        elif discarded:
            self.discarded += seconds
        shown = "workers", "parts", "seconds", "longest", "discarded"
        self.stats.details["split"] = {name: getattr(self, name) for name in shown}


def add_effort(total: Stats, effort: Stats) -> None:
    total.nodes += effort.nodes
    total.failures += effort.failures
    total.checks += effort.checks
    total.restarts += effort.restarts
    total.details |= effort.details
