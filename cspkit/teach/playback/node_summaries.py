"""A script's steps, grouped by node: how runs keep pace, and what a node came to.

A round lasts from one node, or one move of local search, to the next; round 0 is what comes before
the first. Its result is the step at which the node's consequences are all drawn, before the search
chooses again or turns back.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from cspkit.model.display import counted

Record = dict[str, Any]

# A record's `detail` is the coarsest of these levels at which the player stops for it.
EVERY_EVENT, CHANGES, NODES = range(3)

MOVING_ON = {"select", "backtrack", "backjump", "choose", "unhide", "uncover", "withdraw", "recap"}


class Round(NamedTuple):
    """Steps count from 1, and 0 is the moment before the first."""

    start: int
    result: int
    summary: Record  # shown at the result, in place of the steps that led to it


def rounds_of(steps: Sequence[Record]) -> Iterator[Round]:
    steps = [{"kind": "start"}, *steps]
    starts = [at for at, step in enumerate(steps) if step.get("detail") == NODES]
    for start, end in pairwise([0, *starts, len(steps)]):
        later = (at for at in range(start + 1, end) if steps[at]["kind"] in MOVING_ON)
        result = next(later, end) - 1
        yield Round(start, result, _summary(steps[start], steps[start + 1 : result + 1]))


def _summary(node: Record, after: Sequence[Record]) -> Record:
    last = after[-1] if after else node
    if last.get("outcome") == "solution" or not ("node" in node or after):
        return last
    swept: dict[int, list[int]] = {}
    for step in after:
        if step.get("removed") and step["detail"] != EVERY_EVENT:  # which a given's narrowing is
            swept.setdefault(step["variable"], []).extend(step["removed"])
    covers = [step for step in after if step["kind"] == "cover"]
    if "outcome" in last:
        shown, result = last, last["sentence"].replace("A dead end", "a dead end", 1)
    elif swept:
        values = counted(sum(map(len, swept.values())), "value")
        shown, result = node, f"inference removes {values} from {counted(len(swept), 'variable')}"
    elif node["kind"] == "try":
        options = sum(len(step["options"]) for step in covers)
        shown, result = node, f"that rules out {counted(options, 'more option')}"
    else:
        shown, result = node, "no conflict" if "node" in node else "nothing is removed"
    sentence = f"{node.get('sentence', 'Before any node')} ⇒ {result}"
    striking = [step["item"] for step in covers]
    return {**shown, "sentence": sentence, "swept": swept, "striking": striking}
