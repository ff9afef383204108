"""Finding the next deduction: one that needs as few rules as can be found.

Demystify (Espasa and others, 2021) and Bogaerts, Gamba and Guns (2021) look for a smallest
unsatisfiable set of rules for each value that can go. That is done here in stages, each tried only
if those before it give nothing:

1. propagate each rule alone;
2. suppose each value, and split into cases, with one rule and then with two;
3. suppose each value with all the rules, follow a contradiction back, and drop the spare rules;
4. the same with cases, and ever more work on them;
5. give up on explaining, and name every rule for what a whole search finds.

Knowing more never spoils a proof, so those that are not used are kept for later steps. A rule, or
a pair, is tried again only when its variables have changed. Work is counted by the engine's clock,
so the steps are the same on every machine.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from typing import NamedTuple

from cspkit.engine.rulebook import LOCAL, Rulebook

# Work, of which a second has some hundreds of millions.
CASES = 30_000  # on the cases of one value, with a few rules
SWEEP = 1_000_000  # on all the values of one set of rules
SCAN = 10_000_000  # on all the values with all the rules, once there is a proof in hand
SHRINKING = 3_000_000  # on dropping rules from the proofs of one step
HARD_CASES = 10_000, 60_000, 400_000, 3_000_000  # on the cases of one value, with all the rules
HARD_SCAN = 30_000_000  # on all the values, at each of those
REST = 10  # turns, after large rules have used a whole sweep for nothing
MOST_DECIDED = 8  # variables, by one large rule in one step
MOST_MERGED = 12  # rules of one kind, that each give the same thing in one step
SHORT = 8  # rules; for a proof with more, cases may give a shorter one
LONGEST = 60  # rules; a proof with more is of no use to a person, so later ones get less work
COUNTLESS = 2**12  # the cases that are put down for stage 5
FEWEST_CHAINED = 3  # rules; stages 1 and 2 find most proofs that have fewer

Value = tuple[int, int]  # a variable's id, and a code
Removed = dict[int, set[int]]  # codes, by id


class Proof(NamedTuple):
    rules: list[int]
    cases: int = 0  # how many end in a contradiction; 0 if nothing is supposed
    effort: int = 0  # the work on cases that it was allowed

    @property
    def cost(self) -> tuple[int, int]:
        return len(self.rules), self.cases


@dataclass
class Deduction:
    rules: list[int]
    removed: Removed = field(default_factory=dict)
    cases: int = 0
    apart: bool = False  # does each value go by one of the rules alone?


def _smallest_first(recent: dict[int, None], parts: Mapping[int, Sized]) -> list[int]:
    """Among equals, the latest comes first, as a person goes on from where they last wrote."""
    latest_first = reversed(recent)
    return sorted(latest_first, key=lambda key: len(parts[key]))


class Finder:
    def __init__(
        self,
        book: Rulebook,
        solution: Mapping[int, int],
        used: Callable[[], Mapping[int, set[int]]],
        kinds: Mapping[int, Hashable],
    ) -> None:
        """`solution` has a code for each variable that is to be decided. For hard steps, `used`
        gives all those of any solution. Rules that have the same entry in `kinds` share a step
        when each gives something by itself.
        """
        self.book, self.known, self.solution = book, book.known, dict(solution)
        self.used, self.kinds, self.patience = used, kinds, HARD_SCAN
        self.left = {id: set(self.known.values(id)) for id in solution}
        self.open = {id: None for id in solution if len(self.left[id]) > 1}  # latest changed last
        self.scopes: dict[int, list[int]] = {}  # each rule's undecided variables
        self.rules_on: dict[int, list[int]] = {}
        self.direct: dict[int, Deduction] = {}
        self.untried: tuple[dict[int, None], ...] = {}, {}  # rules: alone, and in pairs
        self.proofs: dict[Value, Proof] = {}
        self.resting: dict[tuple[int, ...], int] = {}  # turns that sets of large rules will miss
        self._refresh(book.settle(True))
        self.unary = {rule for rule, scope in self.scopes.items() if len(scope) == 1}
        self.large = {rule for rule in self.scopes if not self._is_local(rule)}
        self.binary = {id for id, codes in self.left.items() if len(codes) <= 2}
        for rule, scope in self.scopes.items():
            for id in scope:
                self.rules_on.setdefault(id, []).append(rule)

    def __iter__(self) -> Iterator[Deduction]:
        """While a deduction is out, the book's root is what it starts from."""
        while self.open and (found := self._by_one() or self._by_cases() or self._by_chain()):
            yield found
            for id, codes in found.removed.items():
                self.left[id] -= codes
                del self.open[id]
                if len(self.left[id]) > 1:
                    self.open[id] = None
                for code in codes:
                    self.proofs.pop((id, code), None)
            self.settle(found.removed)
            self._refresh([*dict.fromkeys(x for id in found.removed for x in self.rules_on[id])])

    def settle(self, removed: Removed) -> None:
        self.book.choose([])
        for id, codes in removed.items():
            for code in sorted(codes):
                self.known.remove(id, code)
        self.book.settle()

    def _refresh(self, rules: list[int]) -> None:
        for rule in rules:
            self.book.choose([])
            self.scopes[rule] = self.book.open_in(rule)
            self.direct.pop(rule, None)
            if (found := self._propagated([rule])).removed:
                self.direct[rule] = found
            for untried in self.untried:
                untried.pop(rule, None)
                if self.scopes[rule]:
                    untried[rule] = None

    def _propagated(self, rules: list[int]) -> Deduction:
        self.book.choose(rules)
        changed = (id for id in self.book.narrowed() if id in self.left)
        return Deduction(rules, {x: self.left[x].difference(self.known.values(x)) for x in changed})

    def _by_one(self) -> Deduction | None:
        """First what is as good as given, then what decides something, by a small rule."""

        def rank(found: Deduction) -> tuple[bool, bool, bool, int]:
            decides = any(len(self.left[x]) - len(gone) == 1 for x, gone in found.removed.items())
            (rule,), count = found.rules, sum(map(len, found.removed.values()))
            return rule in self.unary, decides, self._is_local(rule), count

        def gist(rule: int) -> set[frozenset[int]]:
            return {frozenset(self.left[x] - gone) for x, gone in self.direct[rule].removed.items()}

        if (best := max(reversed(self.direct.values()), key=rank, default=None)) is None:
            return None
        if (kind := self.kinds.get(rule := best.rules[0])) is None:
            return self._beginning(best) if rule in self.large else best
        merged = Deduction([], apart=True)
        for each, found in self.direct.items():
            if self.kinds.get(each) == kind and len(merged.rules) < MOST_MERGED:
                if gist(each) == gist(rule) and merged.removed.keys().isdisjoint(found.removed):
                    merged.rules.append(each)
                    merged.removed |= found.removed
        return merged

    def _beginning(self, found: Deduction) -> Deduction:
        """A large rule can go on from its own conclusions for further than a person can follow.
        Where it chooses among many values, a step is about one of them.
        """
        first, decided, topic = Deduction(found.rules), 0, None
        for id in self.book.in_order(*found.rules):
            if id in found.removed and decided < MOST_DECIDED:
                if len(rest := self.left[id] - found.removed[id]) == 1 and id not in self.binary:
                    if rest != (topic := topic or rest):
                        continue
                first.removed[id] = found.removed[id]
                decided += len(rest) == 1
        return first

    def _one_of(self, found: Deduction) -> Deduction:
        """Suppositions all over a large rule have nothing in common, so each is a step."""
        id = min(found.removed, key=lambda id: len(self.left[id]) - len(found.removed[id]))
        return Deduction(found.rules, {id: found.removed[id]}, found.cases)

    def _is_local(self, rule: int) -> bool:
        return len(self.scopes[rule]) <= LOCAL

    def _by_cases(self) -> Deduction | None:
        alone, paired = self.untried
        for rule in _smallest_first(alone, self.scopes):
            if (found := self._all_from([rule], CASES)).removed:
                return found if self._is_local(rule) else self._one_of(found)
            del alone[rule]
        for rule in list(reversed(paired)):
            for other in self._partners(rule):
                if (found := self._all_from([rule, other], CASES)).removed:
                    return found
            del paired[rule]
        return None

    def _partners(self, rule: int) -> list[int]:
        """Two rules that share only one variable tell each other no more than they tell us."""
        shared: dict[int, int] = {}
        for id in self.scopes[rule]:
            for other in self.rules_on[id]:
                shared[other] = shared.get(other, 0) + 1 + (id not in self.left)
        del shared[rule]
        if not self._is_local(rule):  # it changes at every step, so its small partners ask for it
            return [x for x, count in shared.items() if count > 1 and not self._is_local(x)]
        waiting = self.untried[1]
        return [x for x, n in shared.items() if n > 1 and not (x in waiting and self._is_local(x))]

    def _all_from(self, rules: list[int], effort: int) -> Deduction:
        """What these rules give by propagation, or failing that, by suppositions."""
        if (found := self._propagated(rules)).removed:
            return found
        near = [rule for rule in rules if self._is_local(rule)]
        tried = list(dict.fromkeys(id for rule in near or rules for id in self.scopes[rule]))
        if rest := self.resting.pop(key := tuple(rules), 0):
            self.resting[key] = rest - 1
            return found
        until = self._work() + SWEEP
        for allowed in dict.fromkeys([0, effort if near else 0]):
            for id, code, _, cases in self.book.sweep(tried, self.solution, allowed, SWEEP):
                found.removed.setdefault(id, set()).add(code)
                found.cases = max(found.cases, cases)
            if found.removed:
                return found
        if not near and self._work() > until:
            self.resting[key] = REST
        return found

    def _by_chain(self) -> Deduction | None:
        if self._fewest() > FEWEST_CHAINED:
            self._scan()
        if self._fewest() > SHORT:
            used, order = self.used(), _smallest_first(self.open, self.left)
            wanted = [(id, code) for id in order for code in sorted(self.left[id] - used[id])]
            if not wanted:
                return None
            self._split(wanted)
            if self._fewest() > LONGEST:
                self.patience //= 2
            if not self.proofs:
                id, everything = wanted[0][0], list(range(len(self.scopes)))
                return Deduction(everything, {id: self.left[id] - used[id]}, COUNTLESS)
        best = min(self.proofs, key=lambda value: self.proofs[value].cost)
        proof = self.proofs[best]
        proof = self._shrunk(best, proof._replace(effort=max(proof.effort, CASES // 4)))
        self.proofs[best], rules = proof, set(proof.rules)
        found = self._all_from(proof.rules, min(proof.effort, CASES) * (proof.cases > 1))
        for (id, code), each in self.proofs.items():
            if rules.issuperset(each.rules) and code not in found.removed.setdefault(id, set()):
                found.removed[id].add(code)
                found.cases = max(found.cases, each.cases)
        return found

    def _fewest(self) -> float:
        return min((len(proof.rules) for proof in self.proofs.values()), default=math.inf)

    def _scan(self) -> None:
        """Stage 3."""
        book = self.book
        book.choose(None)
        fresh: list[tuple[int, int, list[int], int]] = []
        for id in [id for id in book.narrowed() if id in self.left][:16]:  # by way of helpers
            code = min(self.left[id].difference(self.known.values(id)))
            fresh.append((id, code, book.refute(id, code, 0) or [], 0))
        order = _smallest_first(self.open, self.left)
        fresh += book.sweep(order, self.solution, 0, SCAN * (1 if fresh or self.proofs else 10))
        self._improve([each for each in self.proofs.items() if not each[1].effort], SHRINKING // 3)
        offers = [((id, code), Proof(rules, cases)) for id, code, rules, cases in fresh]
        self._improve(offers, SHRINKING)

    def _split(self, wanted: Sequence[Value]) -> None:
        """Stage 4, for values that no solution has."""
        self.book.choose(None)
        offers: list[tuple[Value, Proof]] = []
        for effort in HARD_CASES:
            until = self._work() + self.patience
            for value in wanted if effort <= self.patience else ():
                if rules := self.book.refute(*value, effort):
                    offers.append((value, Proof(rules, self.book.cases, 2 * effort)))
                if self._work() > until or len(offers) == 8:
                    break
            if offers or self._fewest() <= LONGEST:
                return self._improve(offers, 3 * SHRINKING)

    def _improve(self, offers: Iterable[tuple[Value, Proof]], work: int) -> None:
        """Keep the proofs. Dropping rules is dear, so that is for those that start shortest."""
        until = self._work() + work
        for value, offer in sorted(offers, key=lambda offer: offer[1].cost):
            proof = self._shrunk(value, offer) if self._work() <= until else offer
            if value not in self.proofs or proof.cost < self.proofs[value].cost:
                self.proofs[value] = proof
            if len(proof.rules) < FEWEST_CHAINED:
                until = -1

    def _shrunk(self, value: Value, proof: Proof) -> Proof:
        """Drop rules, the farthest from the contradiction first: many at once, and then fewer."""
        rules, cases, effort = proof
        needed: set[int] = set()
        chunk, until = max(len(rules) // 2, 1), self._work() + SHRINKING + self.patience
        while (doubtful := [x for x in rules if x not in needed]) and self._work() < until:
            chunk = min(chunk, max(len(doubtful) // 2, 1))
            dropped = set(doubtful[-chunk:])
            self.book.choose([rule for rule in rules if rule not in dropped])
            if used := self.book.refute(*value, effort):
                rules, cases = used, self.book.cases
            elif chunk == 1:
                needed |= dropped
                chunk = max(len(doubtful) // 8, 1)
            else:
                chunk //= 2
        return Proof(rules, cases, effort)

    def _work(self) -> int:
        return self.known.clock.work()
