"""The `textbook` backend: choosing an algorithm from the settings, and reading off its events."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from cspkit.backends.base import Answers, Backend, Inference, Query, Settings
from cspkit.backends.textbook import consistency, heuristics, students
from cspkit.backends.textbook.backjumping import backjump
from cspkit.backends.textbook.backtracking import Search, Strategy, backtrack, run
from cspkit.backends.textbook.breadth_first import breadth_first
from cspkit.backends.textbook.events import Conflict, Event, Solved, Steps, WipeOut
from cspkit.backends.textbook.learning import Learner
from cspkit.backends.textbook.min_conflicts import MAX_STEPS, min_conflicts
from cspkit.backends.textbook.network import Arc, Network
from cspkit.backends.textbook.state import State
from cspkit.budget import Budget
from cspkit.errors import ModelError
from cspkit.model.expressions import Variable
from cspkit.model.problem import Constraint, Problem
from cspkit.model.solution import Solution

# Each algorithm, with the settings that mean something to it.
ALGORITHMS = {
    "backtracking": ("inference", "select", "order", "revise", "ac3"),
    "backjumping": ("inference", "select", "order", "revise", "ac3"),
    "learning": ("inference", "select", "order"),
    "tree": ("order",),
    "cutset": ("select", "order"),
    "breadth-first": (),
    "min-conflicts": ("max_steps",),
}


class Textbook(Backend):
    name = "textbook"
    textbook_settings = True
    keywords = ("algorithm", "revise", "ac3", "max_steps")

    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        super().__init__(problem, settings, budget)
        self.algorithm = settings.tuning.get("algorithm") or "backtracking"
        self.inference = settings.inference or "ac3"
        self._check_settings()
        self.network = Network(problem, budget)
        self.cutset: list[int] = []
        if self.algorithm in ("tree", "cutset"):
            from cspkit.backends.textbook import trees  # networkx is slow to import

            if self.algorithm == "tree":
                trees.require_forest(self.network)
            self.cutset = trees.cycle_cutset(self.network)

    def _check_settings(self) -> None:
        if self.algorithm not in list(ALGORITHMS):
            known = ", ".join(ALGORITHMS)
            raise ModelError(f"algorithm must be one of {known}, not {self.algorithm!r}")
        settings = self.settings
        shared = {name: getattr(settings, name) for name in ("inference", "select", "order")}
        for name, given in {**shared, **settings.tuning}.items():
            if given is None or name == "algorithm":
                continue
            if name not in ALGORITHMS[self.algorithm]:
                raise ModelError(f"the {self.algorithm} algorithm has no use for {name}")
            if name in ("revise", "ac3") and not (callable(given) and self.inference == "ac3"):
                raise ModelError(f"{name} must be a function, and needs inference='ac3'")
            if name in students.PARAMETERS:
                students.check_parameters(name, given)
            if name == "max_steps" and not (isinstance(given, int) and given >= 0):
                raise ModelError(f"max_steps must be a whole number, not {given!r}")

    def events(self, query: Query, budget: Budget) -> Iterator[Event]:
        """All that the algorithm does, to the end of its search."""
        self.network.budget = budget
        for step in run(self._search(State(self.network, query))):
            yield step
            budget.check()

    def _search(self, state: State) -> Search:
        if not (yield from consistency.node_consistency(state)):
            return
        infer = {"none": consistency.check_backward, "fc": consistency.forward_check}
        strategy = Strategy(
            heuristics.selector(self.settings.select or "mrv", state),
            heuristics.orderer(self.settings.order or "domain"),
            infer.get(self.inference, self._maintain_arc_consistency),
        )
        if self.algorithm == "breadth-first":
            yield breadth_first(state)
        elif self.algorithm == "min-conflicts":
            steps = self.settings.tuning.get("max_steps")
            yield min_conflicts(state, MAX_STEPS if steps is None else steps)
        elif self.algorithm in ("tree", "cutset"):
            from cspkit.backends.textbook.trees import condition_on

            yield condition_on(self.cutset, state, strategy)
        elif self.inference != "ac3" or (yield from self._ac3(state, self.network.arcs)):
            if self.algorithm == "backjumping":
                yield backjump(state, strategy, {})
            elif self.algorithm == "learning":
                yield Learner(state, strategy, self.inference == "ac3").search()
            else:
                yield backtrack(state, strategy, self.network.variables)

    def _maintain_arc_consistency(self, state: State, x: Variable) -> Steps[bool]:
        tuning = self.settings.tuning
        # A student's inference may let a bad value through, and the answers must still be right.
        if tuning.get("revise") or tuning.get("ac3"):
            if not (yield from consistency.check_backward(state, x)):
                return False
        arcs = consistency.unassigned(state, self.network.arcs_towards(x))
        if x in state.assignment and not state.had_choice[x]:
            # No domain has changed. The textbook revises anyway, but a graph is slow to test.
            arcs = [arc for arc in arcs if not arc.relation.has_graph]
        return (yield from self._ac3(state, arcs))

    def _ac3(self, state: State, arcs: Iterable[Arc]) -> Steps[bool]:
        tuning = self.settings.tuning
        revise: consistency.Reviser = consistency.revise
        if tuning.get("revise"):
            revise = students.their_revise(tuning["revise"])
        if tuning.get("ac3"):
            return students.their_ac3(tuning["ac3"], state, arcs, revise)
        return consistency.ac3(state, arcs, revise)

    def solutions(self, query: Query, budget: Budget) -> Answers:
        seen = set()
        for step in self.events(query, budget):
            if isinstance(step, Solved):
                codes = [x.domain.code(step.assignment[x]) for x in self.network.variables]
                if query.on is not None:
                    projection = tuple(codes[id] for id in query.on)
                    if projection in seen:
                        continue
                    seen.add(projection)
                yield np.array(codes, dtype=np.int64)

    def improvements(self, query: Query, budget: Budget) -> Answers:
        """Solve again and again, each time with a constraint to do better than the last."""
        objective, backend = self.problem.objective, self
        assert objective is not None
        goal = objective.expression
        while (codes := backend.first(query, budget)) is not None:
            value = Solution(self.problem, codes)[goal]
            if value is None:
                better = goal == goal  # false just where the objective is undefined
            else:
                yield codes
                better = goal > value if objective.maximize else goal < value
            constraints = (*self.problem.constraints, Constraint(better, "the objective", "", 0))
            tuning = dict(self.settings.tuning)
            if self.algorithm == "tree":  # the new constraint may close a cycle
                tuning["algorithm"] = "cutset"
            settings = replace(self.settings, tuning=tuning)
            backend = Textbook(replace(self.problem, constraints=constraints), settings, budget)

    def inferences(self, state: State) -> Steps[bool]:
        """Inference alone, with no search."""
        if not (yield from consistency.node_consistency(state)):
            return False
        if self.inference == "ac3":
            return (yield from self._ac3(state, self.network.arcs))
        if self.inference == "fc":
            for x in [x for x in self.network.variables if len(state.domains[x]) == 1]:
                state.assign(x, state.domains[x][0])
                if not (yield from consistency.forward_check(state, x)):
                    return False
        return True

    def propagate(self, query: Query, budget: Budget) -> Inference:
        self.network.budget = budget
        state = State(self.network, query)
        for step in self.inferences(state):
            budget.check()
            if isinstance(step, WipeOut | Conflict):
                return Inference(None, step.variable.id if isinstance(step, WipeOut) else None)
        return Inference(
            [[x.domain.code(value) or 0 for value in left] for x, left in state.domains.items()]
        )
