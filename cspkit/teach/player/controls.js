// The buttons, the scrubber and the keys. Runs side by side take their steps together.

const control = (id) => document.getElementById(id);

class Player {
  constructor(runs) {
    control("panes").classList.toggle("several", runs.length > 1);
    const { detail = runs.length > 1 ? NODES : runs[0].detail, position = 0, ...kept } = recall();
    // Searches that are set beside learning differ in their trees, which need the room.
    const tree = runs.length > 1 && runs.some((run) => run.clauses && !run.board);
    this.modes = kept.modes ?? { tree, graph: false }; // the tree alone; the whole implication graph
    this.panes = runs.map((run) => new Pane(new Run(run), control("panes"), this));
    this.runs = this.panes.map((pane) => pane.run);
    // The run whose tree O and U follow: the longest, until a node of another is clicked.
    this.lead = this.runs.reduce((a, b) => (b.starts.length > a.starts.length ? b : a));
    this.playing = false;
    this.panes.forEach((pane, place) => (pane.view = (kept.views?.[place] ?? 0) % pane.tabs.length));
    this.plan(detail);
    this.go(position);
  }

  get last() {
    return this.steps.length - 1;
  }

  plan(detail) {
    this.detail = control("detail").selectedIndex = detail;
    this.steps = timeline(this.runs, detail);
    for (const run of this.runs) run.byNodes = detail === NODES;
    const marks = range(this.last + 1)
      .filter((position) => this.findsSolution(position))
      .map((position) => Math.round((400 * position) / this.last) / 4);
    control("marks").replaceChildren();
    for (const percent of new Set(marks))
      html(control("marks"), "i", "").style.left = `${percent}%`;
    control("scrub").max = this.last;
    control("position").style.minWidth = `${2 * number(this.last).length + 3}ch`;
  }

  // Stay in the same round, and as near as the new steps allow to the same events.
  setDetail(detail) {
    const { round, ats } = this.steps[this.position],
      [atStart, atEnd] = [this.position === 0, this.position === this.last];
    this.plan(detail);
    const reached = (step) => step.ats.every((at, run) => at <= ats[run]);
    const nearest = Math.max(
      this.steps.findIndex((step) => step.round === round),
      this.steps.findLastIndex(reached),
    );
    this.step(atStart ? 0 : atEnd ? this.last : nearest);
  }

  go(position) {
    this.position = Math.max(0, Math.min(this.last, position));
    control("scrub").value = this.position;
    control("position").textContent = `${number(this.position)} / ${number(this.last)}`;
    this.runs.forEach((run, place) => run.seek(this.steps[this.position].ats[place]));
    for (const pane of this.panes) pane.arrange();
    for (const pane of this.panes) pane.draw();
  }

  toggle(mode) {
    this.modes[mode] = !this.modes[mode];
    this.go(this.position);
  }

  step(position) {
    this.play(false);
    this.go(position);
  }

  // To the first step at which this run has reached that event.
  jump(run, at) {
    const place = this.runs.indexOf((this.lead = run));
    this.step(this.steps.findIndex((step) => step.ats[place] >= Math.min(at, run.length)));
  }

  startsRound(position) {
    return this.steps[position].round !== this.steps[position - 1].round;
  }

  findsSolution(position) {
    const found = (step, run, place) => run.moments[step?.ats[place] ?? 0].solutions;
    const [before, now] = [this.steps[position - 1], this.steps[position]];
    return this.runs.some((run, place) => found(now, run, place) > found(before, run, place));
  }

  startsAnalysis(position) {
    const [before, now] = [this.steps[position - 1].ats, this.steps[position].ats];
    const starts = (run, place) => run.eventAt(now[place]).kind === "analyse";
    return this.runs.some((run, place) => starts(run, place) && now[place] !== before[place]);
  }

  // To the nearest step in that direction whose position passes the test.
  search(direction, test) {
    let position = this.position + direction;
    while (position > 0 && position < this.last && !test(position)) position += direction;
    this.step(position);
  }

  play(playing) {
    if (playing && this.position === this.last) this.go(0);
    this.playing = playing;
    control("play").setAttribute("aria-pressed", playing);
    cancelAnimationFrame(this.frame);
    let before = performance.now(),
      owed = 1;
    const tick = (now) => {
      owed += (Math.max(0, Math.min(now - before, 250)) / 1000) * control("speed").value;
      before = now;
      if (owed >= 1) this.go(this.position + Math.floor(owed));
      owed %= 1;
      if (this.position === this.last) this.play(false);
      else this.frame = requestAnimationFrame(tick);
    };
    if (playing) this.frame = requestAnimationFrame(tick);
  }
}

// A reload comes back to the same step. In a notebook's frame there is no storage, and no reload.
function recall() {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return {};
  try {
    return JSON.parse(sessionStorage.getItem(location.pathname)) ?? {};
  } catch {
    return {};
  }
}

function remember({ detail, position, modes, panes }) {
  const views = panes.map((pane) => pane.view);
  try {
    sessionStorage.setItem(location.pathname, JSON.stringify({ detail, position, modes, views }));
  } catch {}
}

const player = new Player(JSON.parse(control("runs").textContent));
const isNode = (position) => player.startsRound(position);
const isSolution = (position) => player.findsSolution(position);

// Steps that are whole nodes pass over the analysis.
function toConflict(direction) {
  if (!player.runs.some((run) => run.implications?.length)) return;
  if (player.detail === NODES) player.setDetail(NODES - 1);
  player.search(direction, (position) => player.startsAnalysis(position));
}

function changeSpeed(by) {
  const speed = control("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
}

const ACTIONS = {
  start: () => player.step(0),
  back: () => player.step(player.position - 1),
  play: () => player.play(!player.playing),
  forward: () => player.step(player.position + 1),
  end: () => player.step(player.last),
  help: () => control("keys").showModal(),
};

const KEYS = {
  Home: ACTIONS.start,
  ArrowLeft: ACTIONS.back,
  PageUp: ACTIONS.back,
  " ": ACTIONS.play,
  ArrowRight: ACTIONS.forward,
  PageDown: ACTIONS.forward,
  End: ACTIONS.end,
  "?": ACTIONS.help,
  ArrowDown: () => player.search(1, isNode),
  ArrowUp: () => player.search(-1, isNode),
  s: (press) => player.search(press.shiftKey ? -1 : 1, isSolution),
  l: (press) => toConflict(press.shiftKey ? -1 : 1),
  o: () => player.jump(player.lead, player.lead.moment.node.until + 1),
  u: () => player.jump(player.lead, player.lead.moment.node.parent?.at ?? 0),
  d: () => player.setDetail((player.detail + 1) % 3),
  v: () => player.panes.forEach((pane) => pane.showView(pane.view + 1)),
  t: () => player.toggle("tree"),
  z: () => player.toggle("graph"),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};
for (const tenths of range(10))
  KEYS[tenths] = () => player.step(Math.round((player.last * tenths) / 10));

for (const id in ACTIONS) control(id).addEventListener("click", ACTIONS[id]);
control("scrub").addEventListener("input", () => player.step(Number(control("scrub").value)));
control("detail").addEventListener("change", () =>
  player.setDetail(control("detail").selectedIndex),
);
control("keys").addEventListener("click", () => control("keys").close());
window.addEventListener("resize", () => player.go(player.position));
window.addEventListener("pagehide", () => remember(player));
// A focused button keeps Space. A focused menu opens with Enter or Alt+↓, and leaves ↓ to the tree.
document.addEventListener("keydown", (press) => {
  const action = KEYS[press.key] ?? KEYS[press.key.toLowerCase()];
  const forButton = press.key === " " && press.target.tagName === "BUTTON";
  const modified = press.ctrlKey || press.metaKey || press.altKey;
  if (!action || forButton || modified || control("keys").open) return;
  press.preventDefault();
  action(press);
});
