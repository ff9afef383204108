"""A script's steps, grouped by node: how runs keep pace, and what a node came to.

A round lasts from one node, or one move of local search, to the next; round 0 is what comes before
the first. Its result is the step at which the node's consequences are all drawn, before the search
chooses again or turns back.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from cspkit.model.display import counted, shortened

Record = dict[str, Any]

# A record's `detail` is the coarsest of these levels at which the player stops for it.
EVERY_EVENT, CHANGES, NODES = range(3)

LONGEST_NOTE = 60  # a line of a narrow pane; the list of clauses has each in full
MOVING_ON = {"select", "backtrack", "backjump", "choose", "unhide", "uncover", "withdraw", "recap"}
MOVING_ON |= {"analyse", "exclude", "finish"}


def rounds_of(
    steps: Sequence[int], records: Sequence[Record], stored: Callable[[Record], int]
) -> tuple[list[int], list[int], list[int]]:
    """Each round's start and result, as steps that count from 1, and the number of its summary:
    the record that is shown at the result, in place of the steps that led to it."""
    told = [{"kind": "start"}, *(records[number] for number in steps)]
    starts = [0, *(at for at, step in enumerate(told) if step.get("detail") == NODES)]
    results, summaries = [], []
    known: dict[tuple[int, ...], int] = {}  # most rounds repeat an earlier one
    for start, end in pairwise([*starts, len(told)]):
        later = (at for at in range(start + 1, end) if told[at]["kind"] in MOVING_ON)
        results.append(result := next(later, end) - 1)
        learnt = [step for step in told[result:end] if step["kind"] == "learn"]
        key = *(steps[start - 1 : result] if start else ()), *(-step["clause"] for step in learnt)
        if key not in known:
            summary = _summary(told[start], told[start + 1 : result + 1])
            if learnt:
                note = shortened(". ".join(step["sentence"] for step in learnt), LONGEST_NOTE)
                summary = {**summary, "note": note, "clause": learnt[-1]["clause"]}
            known[key] = stored(summary)
        summaries.append(known[key])
    return starts, results, summaries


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
    for step in after if "outcome" not in last else ():
        if step["kind"] == "fire":
            shown = {**shown, "clause": step["clause"], "note": f"{step['note']}. It fires here"}
    return {**shown, "sentence": sentence, "swept": swept, "striking": striking}
