"""Conflict-driven clause learning (Marques-Silva and Sakallah, 1999), on top of any inference.

At a dead end, the facts that led to it are a nogood: they cannot all hold. Its latest fact is
replaced by that fact's reasons until just one is from the latest level. That one is the first
unique implication point, or UIP. The opposite of the nogood is kept as a clause, and the search
jumps back to the earliest level at which the clause removes a value.

Variables and values are chosen as in backtracking. There are no restarts and no forgetting.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from cspkit.backends.textbook.backtracking import Search, Strategy, choose, report_solution
from cspkit.backends.textbook.events import Assign, Conflict, Narrow, Removal, Steps, WipeOut
from cspkit.backends.textbook.learning_events import (
    Analyse,
    Exclude,
    Finish,
    Fire,
    Implication,
    Jump,
    Learn,
    Literals,
    Resolve,
    Violate,
)
from cspkit.backends.textbook.network import Relation
from cspkit.backends.textbook.state import State
from cspkit.backends.textbook.trail import Clause, Fact, Trail
from cspkit.model.expressions import Variable


class Learner:
    """`follows_removals` says that the inference can start from an unassigned variable."""

    def __init__(self, state: State, strategy: Strategy, follows_removals: bool) -> None:
        self.state, self.strategy, self.follows_removals = state, strategy, follows_removals
        self.trail = Trail(state)
        self.clauses: list[Clause] = []
        self.numbered = 0

    def search(self) -> Search:
        """Returns the jump that leads back above this node, or None when the search is over."""
        state, variables, level = self.state, self.state.network.variables, self.trail.level
        while len(state.assignment) < len(variables):
            choice = choose(state, self.strategy, variables)
            yield choice
            x, value = choice.variable, choice.values[0]
            with self.trail.trying(x, value):
                yield Assign(x, value, choice.depth)
                conflict = yield from self.propagate([x])
                jump = yield self.search() if conflict is None else self.analyse(conflict)
            if jump is None or jump.level < level:
                return jump
            yield jump
            if conflict := (yield from self.propagate([])):
                return (yield self.analyse(conflict))
        yield report_solution(state)
        return (yield self.exclude_solution())

    def propagate(self, changed: list[Variable]) -> Steps[Fact | None]:
        """Apply the clauses and the inference until neither removes more, or to a conflict."""
        while True:
            if (unit := self.unit_clause()) is not None:
                clause, x = unit
                if x is None:
                    yield Violate(clause.number)
                    return self.trail.conflict(clause.scope[-1], clause)
                removed = self.state.keep(x, clause.literals[x].__contains__)
                self.trail.note(x, removed, clause)
                yield Fire(x, removed, clause.number)
                changed += [x] if self.follows_removals else []
            elif not changed:
                return None
            elif conflict := (yield from self.infer(changed.pop(0))):
                return conflict

    def unit_clause(self) -> tuple[Clause, Variable | None] | None:
        """The newest clause that is false, or that would narrow its one open variable."""
        domains = self.state.domains
        for clause in reversed(self.clauses):
            open_variables = clause.open_variables(domains)
            if (x := next(open_variables, None)) is None:
                return clause, None
            if next(open_variables, None) is None and not clause.literals[x].issuperset(domains[x]):
                return clause, x
        return None

    def infer(self, x: Variable) -> Steps[Fact | None]:
        """The strategy's inference, with each removal noted on the trail."""
        conflict = None
        for step in self.strategy.infer(self.state, x):
            yield step
            match step:
                case Removal(arc, removed) if removed:
                    self.trail.note(arc.variable, removed, cause := arc.relation)
                case Narrow(y, removed, _, Relation() as cause):
                    self.trail.note(y, removed, cause)
                case WipeOut(y):
                    conflict = self.trail.conflict(y, cause)
                case Conflict(relation):
                    conflict = self.trail.conflict(x, relation)
        return conflict

    def analyse(self, conflict: Fact) -> Search:
        """Resolve back to the first UIP, learn the clause, and return the jump."""
        stats, reasons = self.state.stats, cache(self.trail.reasons)
        stats.failures += 1
        if not (nogood := reasons(conflict)):
            yield Finish()
            return None
        stats.conflicts += 1
        level = nogood[-1].level
        cone, pending = {conflict: nogood}, list(nogood)  # what led to it, within this level
        while pending:
            if (fact := pending.pop()) not in cone:
                cone[fact] = reasons(fact) if fact.level == level else []
                pending += cone[fact]
        graph, number = _as_graph(cone, level)

        yield Analyse(graph, tuple(number[fact] for fact in nogood))
        while len(nogood) > 1 and nogood[-2].level == level:
            *others, latest = nogood
            nogood = sorted({*others, *cone[latest]}, key=number.__getitem__)
            yield Resolve(graph, tuple(number[fact] for fact in nogood), number[latest])
        clause = self.forbid(nogood)
        stats.learnt += 1
        yield Learn(graph, tuple(number[fact] for fact in nogood), clause.number, _listed(clause))
        return self.jump_for(nogood)

    def exclude_solution(self) -> Search:
        """The decisions are the nogood. Clauses that this one makes needless are let go."""
        if not (decisions := self.trail.decisions):
            yield Finish()
            return None
        clause = self.forbid(decisions)
        parts = clause.literals.items()
        self.clauses = [c for c in self.clauses if c is clause or not parts <= c.literals.items()]
        yield Exclude(clause.number, _listed(clause))
        return self.jump_for(decisions)

    def forbid(self, nogood: Iterable[Fact]) -> Clause:
        """Keep the clause that at least one of the facts is false."""
        literals: dict[Variable, frozenset[object]] = {}
        for fact in nogood:
            x = fact.variable
            literals[x] = literals.get(x, frozenset()) | frozenset(x.values) - fact.values
        self.numbered += 1
        self.clauses.append(Clause(self.numbered, literals))
        return self.clauses[-1]

    def jump_for(self, nogood: Sequence[Fact]) -> Jump:
        """Back to where all of its facts hold but those on the UIP's variable."""
        x = nogood[-1].variable
        level = max((fact.level for fact in nogood if fact.variable is not x), default=0)
        undone = tuple(fact.variable for fact in self.trail.decisions[level:])
        return Jump(level, self.state.depth[undone[0]], undone)


def _as_graph(
    cone: Mapping[Fact, list[Fact]], level: int
) -> tuple[tuple[Implication, ...], dict[Fact, int]]:
    """The implication graph as the events carry it, and each fact's place in it."""
    facts = sorted(cone, key=lambda fact: fact.place)
    number = {fact: place for place, fact in enumerate(facts)}
    graph = tuple(
        Implication(
            fact.variable,
            tuple(value for value in fact.variable.values if value in fact.values),
            min(fact.level, level),  # weak inference may come upon a conflict late
            None if fact.cause is None else fact.cause.name,
            tuple(number[reason] for reason in cone[fact]),
        )
        for fact in facts
    )
    return graph, number


def _listed(clause: Clause) -> Literals:
    return {x: tuple(v for v in x.values if v in own) for x, own in clause.literals.items()}
