"""The question "run AC-3"."""

from collections.abc import Iterable, Sequence

from cspkit.backends.textbook.events import UPCOMING, Enqueue, Revise, WipeOut
from cspkit.backends.textbook.network import Arc
from cspkit.model.model import Model
from cspkit.teach.exams.question import Method, Question, domains_in_words
from cspkit.teach.exams.sheets import Block, Bullets, Table, together

MOST_REVISIONS = 45

REVISING = "To revise the arc X → Y, remove each value of X that no value of Y allows."
REVISING_WIDELY = (
    "A constraint on X, Y and Z has three arcs. To revise X → (Y, Z), remove each value of X that "
    "no combination of the others' values allows. That arc points to both Y and Z."
)
QUEUEING = (
    "Take the next arc from the front of the queue, and add arcs at the back.",
    "When X loses a value, add each arc that points to X, unless it is in the queue already or is "
    "an arc of the constraint just revised.",
    "Add those arcs in the order in which their first variables are listed{}.",
    "Stop when the queue is empty, or at once if a domain is.",
)


class ArcConsistency(Question):
    most_arcs = UPCOMING  # so that each event holds the whole queue
    title = "Arc consistency"

    def __init__(self, model: Model, method: Method) -> None:
        super().__init__(model, method, algorithm="propagate")
        events = self.trace.events
        self.queue = next(each.upcoming for each in events if isinstance(each, Enqueue))
        self.revisions = [each for each in events if isinstance(each, Revise)]

    @property
    def fits(self) -> bool:
        return self.trace.complete and len(self.revisions) <= MOST_REVISIONS

    def merits(self) -> Sequence[bool]:
        removals = sum(bool(each.removed) for each in self.revisions)
        second_looks = self.revisions[len(self.queue) :]
        return [
            removals >= 2,
            any(each.queued for each in self.revisions),
            any(each.removed for each in second_looks),
            len(second_looks) <= 12,
            removals >= 3,
        ]

    def asked(self) -> list[Block]:
        wide = any(len(arc.others) > 1 for arc in self.queue)
        ties = ", and for one variable in the order of the constraints" * wide
        return [
            "Run AC-3 on this problem. For each arc that you revise, give the values that it "
            "removes and the arcs that it adds to the queue. Then give the final domains, or the "
            "variable whose domain becomes empty.",
            *self.problem(),
            Bullets(
                [
                    REVISING,
                    *[REVISING_WIDELY] * wide,
                    f"The queue starts as {_arcs(self.queue)}.",
                    *(rule.format(ties) for rule in QUEUEING),
                ]
            ),
        ]

    def answered(self) -> list[Block]:
        domains, rows = {x: list(x.values) for x in self.model.variables}, []
        start = f"The domains start as {domains_in_words(domains.items())}."
        for number, step in enumerate(self.revisions, 1):
            x, added = step.variable, step.upcoming[step.waiting - step.queued :]
            domains[x] = [value for value in domains[x] if value not in step.removed]
            removed = ", ".join(map(str, step.removed)) if step.removed else "–"
            left = domains_in_words([(x, domains[x])]) if step.removed else ""
            rows.append((str(number), _arcs([step.arc]), removed, left, _arcs(added)))
        if isinstance(last := self.trace.events[-1], WipeOut):
            ending = f"The domain of {last.variable} is empty, so the problem has no solution."
        else:
            ending = f"The queue is empty. The domains are {domains_in_words(domains.items())}."
        columns = ["Step", "Arc", "Removes", "Leaves", "Adds to the queue"]
        return [start, Table(columns, rows), ending]


def _arcs(arcs: Iterable[Arc]) -> str:
    def written(arc: Arc) -> str:
        others = ", ".join(y.name for y in arc.others)
        return together(f"{arc.variable} → {f'({others})' if arc.others[1:] else others}")

    return ", ".join(map(written, arcs))
