"""The question "draw the search tree"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from cspkit.backends.textbook import events
from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import INK, Path, Text
from cspkit.drawing.text import estimate, wrap
from cspkit.model.display import counted
from cspkit.model.expressions import Variable
from cspkit.model.model import Model
from cspkit.teach.exams.question import Method, Question, domains_in_words
from cspkit.teach.exams.sheets import WIDTH, Block, Bullets, Table, together

MOST_NODES = 30

# For each kind of question: the backend's inference, its name, and its rules.
INFERENCES = {
    "backtracking": (
        "none",
        "no inference",
        "The domains never change. A node is a dead end if it breaks a constraint whose variables "
        "are all assigned.",
    ),
    "fc": (
        "fc",
        "forward checking",
        "After assigning X, look at each constraint on X that has just one unassigned variable, "
        "and remove that variable's values that break it. Take those variables in the order "
        "listed. If a domain becomes empty, stop there: the node is a dead end. Nothing else is "
        "inferred, even from a domain that is down to one value.",
    ),
    "mac": (
        "ac3",
        "arc consistency maintained (MAC)",
        "Before the search, and after each assignment, make the whole problem arc consistent: "
        "remove values until each that is left can satisfy each constraint on its variable, using "
        "values that are left to the others. If a domain becomes empty, the node is a dead end.",
    ),
}
FEWEST = "Choose the unassigned variable with the fewest values in its current domain (MRV)."
SELECTS = {
    "first": ("", "Take the variables in the order listed."),
    "mrv": ("MRV", f"{FEWEST} Break a tie by the order listed."),
    "mrv-degree": (
        "MRV with degree",
        f"{FEWEST} Break a tie by the most constraints that also have another unassigned "
        "variable, and then by the order listed.",
    ),
}
ORDERS = {
    "domain": ("", "Try a variable's values in the order listed."),
    "lcv": (
        "LCV",
        "Try first the value that rules out the fewest (LCV). For that, look at the constraints on "
        "the variable that have just one other unassigned variable, and count the values in those "
        "variables' current domains that would break one, each once. Break a tie by the order "
        "listed.",
    ),
}
NODES = (
    "Each value tried is a node, even if it fails at once or is its variable's only value. Going "
    "back from a node undoes all that was done there."
)


@dataclass(eq=False)
class Node:
    number: int  # the root is 0
    parent: "Node | None" = None
    variable: Variable | None = None
    value: Any = None
    why: str = ""
    domains: dict[Variable, list[Any]] = field(default_factory=dict)
    changed: set[Variable] = field(default_factory=set)
    failure: str = ""
    solution: str = ""
    children: list["Node"] = field(default_factory=list)


class SearchTree(Question):
    most_arcs = 40

    def __init__(self, model: Model, method: Method) -> None:
        inference, name, _ = INFERENCES[method.kind]
        orders = {"select": method.select, "order": method.order}
        rest = {"inference": inference, "all_solutions": method.all_solutions}
        super().__init__(model, method, **orders, **rest)
        heuristics = filter(None, [SELECTS[method.select][0], ORDERS[method.order][0]])
        self.title = ", ".join([f"Search with {name}", *heuristics])
        self.nodes = self._nodes()

    def _nodes(self) -> list[Node]:
        nodes = [Node(0, domains={x: list(x.values) for x in self.model.variables})]
        path, reasons = nodes[:], {}
        for event in self.trace.events:
            node = path[-1]
            match event:
                case events.Select():
                    reasons[event.depth] = self._why(event, path[1 : event.depth + 1])
                case events.Assign(x, value, depth):
                    parent, why = path[depth], reasons.pop(depth, "")
                    node = Node(len(nodes), parent, x, value, why, {**parent.domains, x: [value]})
                    path[depth + 1 :] = [node]
                    parent.children.append(node)
                    nodes.append(node)
                case events.Removal() if event.removed:
                    x = event.variable
                    node.domains[x] = [a for a in node.domains[x] if a not in event.removed]
                    node.changed.add(x)
                case events.WipeOut(x):
                    one_way = " (or another, as the queue's order decides)"
                    node.failure = f"{x} has no values{one_way * (self.method.kind == 'mac')}"
                case events.Conflict(relation):
                    names = [each.name for each in self.model.constraints]
                    node.failure = f"it breaks constraint {names.index(relation.name) + 1}"
                case events.Solved(assignment):
                    node.solution = ", ".join(f"{x} = {a}" for x, a in assignment.items())
        return nodes

    def _why(self, choice: events.Select, above: list[Node]) -> str:
        x, values = choice.variable, choice.values
        parts = [f"{x} has {counted(len(values), 'value')}"] * (self.method.select != "first")
        if self.method.select == "mrv-degree":
            assigned = {node.variable for node in above}
            scopes = (set(each.condition.operands) - assigned for each in self.model.constraints)
            parts.append(together(f"degree {sum(x in own and len(own) > 1 for own in scopes)}"))
        if len(choice.ruled_out) > 1:
            counts = zip(values, choice.ruled_out, strict=True)
            parts += [together(f"{a} rules out {n}") for a, n in counts]
        return "; ".join(parts)

    @property
    def fits(self) -> bool:
        return self.trace.complete and len(self.nodes) - 1 <= MOST_NODES

    def merits(self) -> Sequence[bool]:
        nodes, count = self.nodes[1:], len(self.nodes) - 1
        fails = any(each.failure for each in nodes)
        choices = [each for each in self.trace.events if isinstance(each, events.Select)]
        retreats = any(child.children for node in self.nodes for child in node.children[:-1])
        return [
            count >= 3 and (fails or any(each.changed for each in self.nodes)),
            count <= 20,
            fails,
            any(each.solution for each in nodes),
            self.method.select == "first" or any(x.variable.id != x.depth for x in choices),
            self.method.kind == "mac" or retreats,
        ]

    def asked(self) -> list[Block]:
        method = self.method
        end = "to the end of the search" if method.all_solutions else "as far as its first solution"
        domains = " Beside each of the other nodes, write the domains that inference changes."
        return [
            f"Draw the tree that backtracking search makes on this problem, {end}. Number the "
            f"nodes in the order in which they are visited, and mark each dead end."
            f"{domains * (method.kind != 'backtracking')} Give "
            f"{'every' if method.all_solutions else 'the'} solution, or say that there is none.",
            *self.problem(),
            Bullets(
                [
                    NODES,
                    INFERENCES[method.kind][2],
                    SELECTS[method.select][1],
                    ORDERS[method.order][1],
                ]
            ),
        ]

    def answered(self) -> list[Block]:
        root, *nodes = self.nodes
        start = domains_in_words((x, x.values) for x in self.model.variables)
        blocks: list[Block] = [f"The domains start as {start}."]
        if self.method.kind == "mac":
            blocks.append(f"Before the search: {_outcome(root) or 'no domain changes'}.")
        columns = ["Node", "Below", "Tries", "Why", "What follows"]
        rows = [
            [
                str(node.number),
                str(node.parent.number or "root") if node.parent else "",
                together(f"{node.variable} = {node.value}"),
                node.why,
                _outcome(node),
            ]
            for node in nodes
        ]
        if not any(node.why for node in nodes):
            columns.remove("Why")
            rows = [row[:3] + row[4:] for row in rows]
        solutions = [f"Solution: {node.solution}." for node in nodes if node.solution]
        blocks += solutions or ["There is no solution."]
        return [*blocks, _picture(root), Table(columns, rows)] if nodes else blocks


def _outcome(node: Node) -> str:
    if node.failure or node.solution:
        return f"dead end: {node.failure}" if node.failure else "a solution"
    return domains_in_words((x, left) for x, left in node.domains.items() if x in node.changed)


def _picture(root: Node) -> Scene:
    """A column for each leaf, with each parent midway between its first and last children."""
    size, leading = 9, 10
    places: dict[Node, tuple[float, int]] = {}
    leaves = []

    def place(node: Node, depth: int) -> float:
        below = [place(child, depth + 1) for child in node.children]
        if not below:
            leaves.append(node)
            below = [len(leaves) - 0.5]
        places[node] = (below[0] + below[-1]) / 2, depth
        return places[node][0]

    place(root, 0)
    texts = {node: (str(node.variable), f"= {node.value}") for node in places if node.parent}
    words = " ".join(text for both in texts.values() for text in both).split()
    room = max((WIDTH / len(leaves) - 24) / size, 1.5 + max(map(estimate, words)))
    labels = {node: [x for own in texts[node] for x in wrap(own, room, estimate)] for node in texts}
    high = leading * max(map(len, labels.values())) + 4
    level = high + 16
    wide = size * max(estimate(line) for lines in labels.values() for line in lines) + 8
    pitch = max(wide + 16, min(wide + 40, WIDTH / len(leaves)))
    scene = Scene(pitch * len(leaves), level * max(depth for _, depth in places.values()) + 28)

    def foot(node: Node) -> tuple[float, float]:
        return pitch * places[node][0], level * places[node][1] + 12

    scene.add(Text(foot(root)[0], 9, size, "root"))
    for node, lines in labels.items():
        assert node.parent is not None
        x, y = foot(node)
        scene.path([foot(node.parent), (x, y - high)], width=0.6)
        scene.box(x - wide / 2, y - high, wide, high, None, INK, 0.6, radius=3)
        for number, line in enumerate(lines, 1):
            scene.add(Text(x, y - high / 2 + leading * (number - len(lines) / 2) - 2, size, line))
        scene.add(Text(x - wide / 2 - 7, y - high / 2 + 3, 8, str(node.number), bold=True))
        if node.failure:
            scene.add(Path((((x - 4, y + 4), (x + 4, y + 12)), ((x + 4, y + 4), (x - 4, y + 12)))))
        elif node.solution:
            scene.path([(x - 5, y + 8), (x - 1, y + 12), (x + 6, y + 3)], width=1.4)
    return scene
