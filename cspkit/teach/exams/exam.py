"""Setting an exam: drawing each question's domains by seed, and writing the two sheets."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from cspkit.backends.textbook.events import Solved
from cspkit.drawing.saving import paper_size
from cspkit.errors import ModelError
from cspkit.files import FilePath, ending_among, replacing
from cspkit.model.display import counted
from cspkit.model.model import Model
from cspkit.teach.exams.arc_consistency import ArcConsistency
from cspkit.teach.exams.latex_sheets import as_latex
from cspkit.teach.exams.paper_problems import Domains, PaperProblem, too_large
from cspkit.teach.exams.question import MOST_EVENTS, Method, Question
from cspkit.teach.exams.search_tree import INFERENCES, ORDERS, SELECTS, SearchTree
from cspkit.teach.exams.sheets import Heading, Section, as_text
from cspkit.teach.trace import trace

KINDS: dict[str, type[ArcConsistency | SearchTree]] = {
    "ac3": ArcConsistency,
    **dict.fromkeys(INFERENCES, SearchTree),
}
TITLE = "Constraint satisfaction"
ENDINGS = (".pdf", ".tex", ".txt")

DRAWS = 100  # of domains for one question, of which the best is asked
FEW_DRAWS = 100_000  # if a model allows fewer, seeds also list its variables in different orders
MOST_DRAWN = 5  # values of a variable
MOST_GIVEN = 10  # the same, if the model is asked as it is
MOST_VERSIONS = 500
MOST_REPEATS = 20  # seeds in a row that give no new version


@dataclass(frozen=True, repr=False)
class Exam:
    """`versions` holds the questions for each seed."""

    title: str
    versions: dict[int | None, list[Question]]

    @property
    def questions(self) -> list[Question]:
        return [question for own in self.versions.values() for question in own]

    def text(self, answers: bool = False) -> str:
        """The question sheet or the answer sheet, without its pictures."""
        return as_text(self._sections(answers))

    def save(self, path: FilePath, paper: str = "a4") -> Path:
        """Write the questions as .pdf, .tex or .txt, and the answers to the path returned."""
        ending = ending_among(path, ENDINGS)
        paper_size(paper)
        beside = Path(path).with_stem(f"{Path(path).stem}-answers")
        with replacing(beside) as answers, replacing(path) as questions:  # both or neither
            questions.write_bytes(self._written(False, ending, paper))
            answers.write_bytes(self._written(True, ending, paper))
        return beside

    def _written(self, answers: bool, ending: str, paper: str) -> bytes:
        if ending == ".pdf":
            from cspkit.teach.exams.pdf_sheets import as_pdf  # which is slow to import

            return as_pdf(self._sections(answers), paper_size(paper))
        if ending == ".tex":
            return as_latex(self._sections(answers), paper.lower()).encode()
        return self.text(answers).encode()

    def _sections(self, answers: bool) -> Iterator[Section]:
        for seed, questions in self.versions.items():
            parts = [self.title, f"Version {seed}" * (seed is not None), "Answers" * answers]
            for number, question in enumerate(questions, 1):
                blocks = question.answered() if answers else question.asked()
                heading = Heading(f"{number}. {question.title}")
                yield Section(" · ".join(filter(None, parts)), [heading, *blocks])

    def __repr__(self) -> str:
        each = counted(len(self.questions) // len(self.versions), "question")
        return f"<Exam of {each}, in {counted(len(self.versions), 'version')}>"


def exam(
    model: Model,
    ask: str | Iterable[str] = ("ac3", "fc"),
    *,
    seed: int | None = 1,
    versions: int = 1,
    select: str = "mrv",
    order: str = "domain",
    all_solutions: bool = False,
    title: str = TITLE,
) -> Exam:
    """Questions on a small model: `ac3`, or the tree under `backtracking`, `fc` or `mac`.

    The seed chooses the starting domains, and None keeps the model's own. Further `versions` take
    the seeds that follow, but for any that would repeat a question.
    """
    kinds = list(dict.fromkeys([ask] if isinstance(ask, str) else ask))
    for kind in kinds or [""]:
        _choose("a question", kind, KINDS)
    _choose("select", select, SELECTS)
    _choose("order", order, ORDERS)
    if not (isinstance(seed, int | None) and versions in range(1, MOST_VERSIONS + 1)):
        raise ModelError(f"give a whole number as the seed, and from 1 to {MOST_VERSIONS} versions")
    problem = PaperProblem(model)
    arcs = sum(len(rule.scope) for rule in problem.rules)
    for kind in kinds:
        if arcs > KINDS[kind].most_arcs:
            raise too_large(f"it has {arcs} arcs for {kind}", KINDS[kind].most_arcs)
    methods = [Method(kind, select, order, all_solutions) for kind in kinds]
    if seed is not None:
        return Exam(title, _versions(problem, methods, seed, versions))
    if versions > 1:
        raise ModelError("a model as it is has only one version; give a seed")
    return Exam(title, {None: [_as_it_is(problem, method) for method in methods]})


def _choose(what: str, choice: Any, choices: Collection[str]) -> None:
    if choice not in list(choices):
        raise ModelError(f"{what} must be one of {', '.join(choices)}, not {choice!r}")


def _versions(
    problem: PaperProblem, methods: list[Method], seed: int, count: int
) -> dict[int | None, list[Question]]:
    versions: dict[int | None, list[Question]] = {}
    seen: set[tuple[str, str]] = set()
    repeats = 0
    while len(versions) < count:
        questions = [_drawn(problem, method, seed) for method in methods]
        own = {(each.method.kind, str(each.model)) for each in questions}
        if seen.isdisjoint(own):
            versions[seed], repeats = questions, 0
            seen |= own
        elif (repeats := repeats + 1) == MOST_REPEATS:
            raise ModelError(
                f"the model gave only {counted(len(versions), 'different version')}; ask for "
                "fewer, or give it more variables or values"
            )
        seed += 1
    return versions


def _question(model: Model, method: Method) -> Question | None:
    """None if it is too long to state or to answer."""
    if not all(each.label for each in model.constraints):
        return None
    question = KINDS[method.kind](model, method)
    return question if question.fits else None


def _as_it_is(problem: PaperProblem, method: Method) -> Question:
    short = max(map(len, problem.domains)) <= MOST_GIVEN
    if question := _question(problem.model(problem.domains), method) if short else None:
        return question
    raise ModelError(
        f"as it is, the model is too large for a question on {method.kind}; give a seed, which "
        "takes fewer values, or use a smaller model"
    )


def _drawn(problem: PaperProblem, method: Method, seed: int) -> Question:
    """The first draw that has every merit, or else the one that has the weightiest."""
    random = Random(f"{seed} {method.kind}")
    best: tuple[list[bool], Question] | None = None
    too_long = 0
    listed = list(problem.variables)
    for domains in _draws(problem, random):
        if math.prod(2 ** len(own) - 1 for own in problem.domains) < FEW_DRAWS:
            random.shuffle(listed)
        if (question := _question(problem.model(domains, listed), method)) is None:
            too_long += 1
            continue
        worth_asking, *others = question.merits()
        fixed = sum(len(own) == 1 < len(x) for own, x in zip(domains, problem.domains, strict=True))
        merits = [fixed <= max(1, len(domains) // 3), *others]
        if worth_asking and (best is None or merits > best[0]):
            best = merits, question
            if all(merits):
                break
    if best is not None:
        return best[1]
    if too_long > DRAWS / 2:
        raise ModelError(
            f"the model is too large for paper: its questions on {method.kind} are too long; "
            "use one with fewer variables, or ask for stronger inference"
        )
    raise ModelError(
        f"the model gives only trivial questions on {method.kind}; use one with more variables, "
        "values or constraints"
    )


def _draws(problem: PaperProblem, random: Random) -> Iterator[Domains]:
    """Every other one holds a solution, which tight constraints would seldom leave to chance."""
    search: Any = {"inference": "fc", "order": "random", "seed": random.randrange(2**30)}
    last = trace(problem.model(problem.domains), max_events=MOST_EVENTS, **search).events[-1]
    solution = list(last.assignment.values()) if isinstance(last, Solved) else []
    for number in range(DRAWS):
        kept = solution if solution and number % 2 else map(random.choice, problem.domains)
        share, domains = random.uniform(0.4, 0.9), []
        for own, sure in zip(problem.domains, kept, strict=True):
            others = [value for value in own if value != sure]
            offered = random.sample(others, min(len(others), MOST_DRAWN - 1))
            chosen = {sure, *(value for value in offered if random.random() < share)}
            domains.append(tuple(value for value in own if value in chosen))
        yield tuple(domains)
