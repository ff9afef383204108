"""The records of the learning search's own events, with their graphs and clauses."""

from collections import defaultdict

from cspkit.backends.textbook import learning_events as learning
from cspkit.backends.textbook.events import Event
from cspkit.teach.playback.implication_layout import lay_out_implications
from cspkit.teach.playback.narration import Story
from cspkit.teach.playback.node_summaries import Record


class LearningWriter:
    def __init__(self, story: Story) -> None:
        self.worded = story.worded
        self.clauses: dict[int, learning.Literals] = {}
        self.graphs: list[Record] = []
        self.resolved: defaultdict[int, list[int]] = defaultdict(list)  # by the graph's identity
        for event in story.recording.events:
            if isinstance(event, learning.Resolve):
                self.resolved[id(event.graph)].append(event.replaced)

    def record(self, event: Event) -> Record:
        if isinstance(event, learning.Learn | learning.Exclude):
            self.clauses[event.number] = event.clause
        match event:
            case learning.Analysis():
                return self._analysis(event)
            case learning.Exclude(number):
                return {"clause": number, "others": [x.id for x in event.clause]}
            case learning.Fire(x, removed, number):
                places = [x.domain.position(value) for value in removed]
                return {**self._using(number), "variable": x.id, "removed": places}
            case learning.Violate(number):
                return {**self._using(number), "outcome": "dead end"}
        return {}

    def _analysis(self, event: learning.Analysis) -> Record:
        """Of the facts that are resolved away, those from the place `passed` on have been."""
        graph = event.graph
        record: Record = {
            "nogood": event.nogood,
            "others": [graph[at].variable.id for at in event.nogood],
        }
        if isinstance(event, learning.Learn):
            uip, level = graph[event.nogood[-1]], graph[-1].level
            note = f"{uip} is the nogood's only fact from level {level}: it is the first UIP"
            record |= {"passed": 0, "clause": event.number, "variable": uip.variable.id}
        else:
            passed = event.replaced if isinstance(event, learning.Resolve) else len(graph) - 1
            note = f"Constraint: {graph[passed].cause}"
            record |= {"passed": passed, "variable": graph[passed].variable.id}
        if isinstance(event, learning.Analyse):
            record["conflicted"] = [graph[-1].variable.id]
            self.graphs.append(lay_out_implications(graph, self.resolved[id(graph)], self.worded))
        return {**record, "graph": len(self.graphs) - 1, "note": self.worded(note)}

    def _using(self, number: int) -> Record:
        note = f"Clause {number}: {self._words(number)}"
        return {"clause": number, "others": [x.id for x in self.clauses[number]], "note": note}

    def _words(self, number: int) -> str:
        return self.worded(learning.clause_in_words(self.clauses[number]))

    def setting(self) -> Record:
        return {"implications": self.graphs, "clauses": list(map(self._words, self.clauses))}
