"""The checkpoint file, which lets a count go on after a kill.

The invariant: for each factor, its solutions are the `found` ones and those of its `parts`.
"""

import json
import os
import time
from typing import Any

from cspkit.backends.base import Query
from cspkit.budget import Budget
from cspkit.errors import InputError, ModelError
from cspkit.files import FilePath, read_text, replacing
from cspkit.model.problem import Problem
from cspkit.solving.checkpoints import fingerprint, version1
from cspkit.solving.checkpoints.digests import digest

Part = tuple[Query, int, bool]  # with its factor, and whether it is known to need dividing

FORMAT, VERSION = "cspkit checkpoint", 2
FINGERPRINTS = {1: version1.of, 2: fingerprint.of}  # in which alone the versions differ
INTERVAL = 0.5  # the least seconds between two saves


class Checkpoint:
    def __init__(self, path: FilePath, problem: Problem, query: Query, budget: Budget) -> None:
        self.path, self.problem, self.query, self.budget = path, problem, query, budget
        self.due = 0.0
        self._fingerprints: dict[int, str] = {}

    def load(self) -> tuple[list[int], list[Part]] | None:
        """What has been found and what is left; None if the count has not begun."""
        if not os.path.exists(self.path) or not (text := read_text(self.path)):
            return None
        try:
            record = json.loads(text)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict) or record.get("format") != FORMAT:
            raise self._refusal("is not a cspkit checkpoint, or is damaged")
        if (version := record.get("version")) not in list(FINGERPRINTS):
            raise self._refusal(f"is in checkpoint format {version}, which needs a later cspkit")
        if record.pop("checksum", None) != digest(json.dumps(record, sort_keys=True)):
            raise self._refusal("is a damaged checkpoint")
        if record["fingerprint"] != self._fingerprint(record["version"]):
            raise self._refusal("is the checkpoint of another model, or of another question")
        parts = [self._part(each, record["projections"]) for each in record["parts"]]
        found = [int(count, 16) for count in record["found"]]
        begun = found != [0] or [query for query, _, _ in parts] != [self.query]
        return (found, parts) if begun else None

    def save(self, found: list[int], parts: list[Part]) -> None:
        question, started = self._fingerprint(VERSION), time.perf_counter()
        projections = {factor: query.on for query, factor, _ in parts}
        record = {
            "format": FORMAT,
            "version": VERSION,
            "fingerprint": question,
            "found": list(map(hex, found)),  # Python refuses very long decimal numbers
            "projections": [projections.get(factor) for factor in range(len(found))],
            "parts": [_written(*part) for part in parts],
        }
        record["checksum"] = digest(json.dumps(record, sort_keys=True))
        with replacing(self.path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        now = time.perf_counter()
        self.due = now + max(INTERVAL, 50 * (now - started))

    def _fingerprint(self, version: int) -> str:
        if version not in self._fingerprints:
            try:
                with self.budget.in_force():
                    self._fingerprints[version] = FINGERPRINTS[version](self.problem, self.query)
            except (TypeError, RecursionError) as error:
                raise ModelError(
                    f"a checkpoint cannot tell this model from another ({error}); keep open "
                    "files, locks and connections out of its functions and values"
                ) from None
        return self._fingerprints[version]

    def _part(self, entry: dict[str, Any], projections: list[Any]) -> Part:
        on = projections[entry["factor"]]
        forbid = {id: set(codes) for id, codes in entry["forbid"]}
        query = Query(dict(entry["assume"]), forbid, on, self.query.seed)
        return query, entry["factor"], entry["overdue"]

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{cause}; name another file, or delete it to start again", self.path)


def _written(query: Query, factor: int, overdue: bool) -> dict[str, Any]:
    return {
        "factor": factor,
        "assume": list(query.assume.items()),
        "forbid": [[id, sorted(codes)] for id, codes in query.forbid.items()],
        "overdue": overdue,
    }
