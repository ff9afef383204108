"""A flat problem loaded into the engine, ready to take one query's assumptions after another."""

from cspkit.backends.base import Inference, Query
from cspkit.backends.flat.form import Flat
from cspkit.backends.metering import metered
from cspkit.backends.native import tours
from cspkit.backends.native.lowering import lower
from cspkit.backends.native.wiring import Manner
from cspkit.budget import Budget
from cspkit.engine.clock import Clock


class Prepared:
    def __init__(
        self, flat: Flat, size: int, manner: Manner, budget: Budget, learning: bool = False
    ) -> None:
        """`size` is the number of the model's own variables; `learning`, that it is asked for."""
        self.size, self.clock = size, Clock(budget.check)
        self.cost = -1 if flat.cost is None else flat.cost
        # After a contradiction, some domains may not have been narrowed enough to load.
        loaded = Flat([range(1, 2)] * len(flat.domains)) if flat.contradiction else flat
        with metered(self.clock, budget):
            self.network, consistent, self.declared = lower(
                loaded, size, manner, self.clock, budget, learning
            )
        self.store = self.network.store
        self.hopeless = flat.contradiction or not consistent
        self.wiped_out = flat.wiped_out if flat.contradiction else self._blamed()
        self.root = self.store.mark()

    def rewind(self) -> None:
        """Go back to the start, keeping the query's nogoods."""
        self.store.undo(self.root)
        self.network.rest_at_root()

    def restrict(self, query: Query, keep_nogoods: bool = False) -> bool:
        """Go back to the start, apply the query, and propagate. False if nothing is left."""
        if self.hopeless:
            return False
        store = self.store
        self.rewind()
        if not keep_nogoods:
            self.network.reset()
            if query.seed is not None:  # which promises the same answer every time
                tours.forget(self.network)
        return (
            all(store.assign(id, code) for id, code in query.assume.items())
            and all(
                store.remove(id, c) for id, codes in query.forbid.items() for c in sorted(codes)
            )
            and self.network.propagate()
        )

    def inference(self, consistent: bool) -> Inference:
        """The store as it stands."""
        if consistent:
            return Inference([self.store.listing(id) for id in range(self.size)])
        return Inference(None, self.wiped_out if self.hopeless else self._blamed())

    def _blamed(self) -> int | None:
        return next((id for id in self.network.suspects() if id < self.size), None)
