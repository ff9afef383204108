// One recorded run, and its state after any number of its events.
//
// The state is one array of integers. Loading plays every event once and notes each write in a
// journal, so that moving either way is only replaying or undoing writes.

const NONE = -1;

class Run {
  constructor(recorded) {
    Object.assign(this, recorded);
    for (const [name, rises] of Object.entries(this.rises)) {
      let total = 0;
      this[name] = rises.map((rise) => (total += rise));
    }
    this.length = this.steps.length;
    this.at = 0; // how many events have been applied
    this.byNodes = false; // does a node's result stand for the events that led to it?
    this.summaryAt = new Map(this.summaries.map((id, k) => [this.results[k], this.records[id]]));

    // For each variable its value, then a flag for each value removed. For exact cover, a flag
    // for each item covered, then for each option the item that hid it.
    this.firstFlag = [];
    let size = this.cover
      ? this.cover.items.length + this.cover.options.length
      : this.variables.length;
    for (const x of range(this.variables.length)) {
      this.firstFlag.push(size);
      size += this.values(x).length;
    }
    this.cells = new Int32Array(size).fill(NONE);
    this.journal = []; // cell, old, new, cell, old, new, ...
    this.moments = [];
    this.root = this.nodeBelow(null, 0);
    this.load();
  }

  // A node of the search tree lasts from event `at` to event `until`.
  nodeBelow(parent, at, branch, label) {
    const node = { parent, at, branch, label, until: this.length, children: [] };
    node.depth = parent ? parent.depth + 1 : 0;
    node.index = parent ? parent.children.push(node) - 1 : 0;
    return node;
  }

  load() {
    const everyNode = [this.root];
    const writesBelow = [[]]; // for each node on the path, what leaving it must undo
    let node = this.root,
      deadEnds = 0,
      solutions = 0,
      clauses = 0;
    const write = (cell, value) => {
      this.journal.push(cell, this.cells[cell], value);
      this.cells[cell] = value;
    };
    const change = (cell, value) => {
      writesBelow.at(-1).push([cell, this.cells[cell]]);
      write(cell, value);
    };
    this.moments.push({ written: 0, node, deadEnds, solutions, clauses });
    this.steps.forEach((id, index) => {
      const event = this.records[id],
        at = index + 1;
      for (; node.depth > event.depth; node = node.parent) {
        for (const [cell, old] of writesBelow.pop().reverse()) write(cell, old);
        node.until = index;
      }
      if (event.node) {
        node = this.nodeBelow(node, at, ...event.node);
        everyNode.push(node);
        writesBelow.push([]);
      }
      if (event.kind === "frontier") this.variables.forEach((_, x) => write(x, NONE));
      for (const [x, value] of event.set ?? []) change(x, value);
      for (const value of event.removed ?? []) change(this.firstFlag[event.variable] + value, 1);
      if (event.kind === "cover") write(event.item, 1);
      if (event.kind === "uncover") write(event.item, NONE);
      if (event.kind === "hide") write(this.cover.items.length + event.option, event.item);
      if (event.kind === "unhide") write(this.cover.items.length + event.option, NONE);
      if (event.outcome === "dead end") [node.failedAt, deadEnds] = [at, deadEnds + 1];
      if (event.outcome === "solution") {
        solutions += 1;
        node.foundAt ??= at; // a leaf, unless the search has jumped back to it
        for (let above = node; above && !above.solvedAt; above = above.parent) above.solvedAt = at;
      }
      clauses = Math.max(clauses, event.clause ?? 0);
      this.moments.push({ written: this.journal.length, node, deadEnds, solutions, clauses });
    });
    for (const each of everyNode.reverse()) {
      each.below = each.children.reduce((sum, child) => sum + 1 + child.below, 0);
      each.leaves = each.children.reduce((sum, child) => sum + child.leaves, 0) || 1;
    }
    this.height = everyNode.reduce((most, each) => Math.max(most, each.depth), 0);
    this.at = this.length;
    this.seek(0);
  }

  seek(at) {
    const { journal, cells } = this,
      goal = this.moments[at].written;
    let place = this.moment.written;
    for (; place < goal; place += 3) cells[journal[place]] = journal[place + 2];
    for (; place > goal; place -= 3) cells[journal[place - 3]] = journal[place - 2];
    this.at = at;
  }

  eventAt(at) {
    return this.records[this.steps[at - 1]] ?? { kind: "start" };
  }
  get event() {
    return (this.byNodes && this.summaryAt.get(this.at)) || this.eventAt(this.at);
  }
  get solved() {
    return this.event.outcome === "solution" || this.event.kind === "recap";
  }
  get analysing() {
    return this.event.graph !== undefined;
  }
  get moment() {
    return this.moments[this.at];
  }

  values(x) {
    return this.domains[this.variables[x].domain];
  }
  assigned(x) {
    return this.cells[x];
  }
  has(x, value) {
    return this.cells[this.firstFlag[x] + value] === NONE;
  }
  leaving(x) {
    if (this.event.swept) return this.event.swept[x] ?? [];
    return (this.event.variable === x && this.event.removed) || [];
  }
  remaining(x) {
    if (this.assigned(x) !== NONE) return [this.assigned(x)];
    return range(this.values(x).length).filter((value) => this.has(x, value));
  }

  covered(item) {
    return this.cells[item] !== NONE;
  }
  hiddenBy(option) {
    return this.cells[this.cover.items.length + option];
  }

  // A variable's part in the current event, as a style.
  role(x) {
    const { variable, others, outcome, conflicted, scores } = this.event;
    if (scores && variable === x) return "focus";
    if (conflicted?.includes(x)) return "broken";
    if (variable === x) return outcome === "dead end" ? "broken" : "focus";
    return others?.includes(x) ? "support" : "";
  }
}
