// All that is shown of one run: its sentence, counters, picture, tree and queue.

const BOARDS = { queens: drawQueens, grid: drawGrid, crossword: drawCrossword, drawn: drawLayers };
const VIEWS = {
  Board: (svg, run) => BOARDS[run.board.kind](svg, run),
  "Constraint graph": drawGraph,
  Domains: drawGraph,
  Matrix: drawMatrix,
  Links: drawLinks,
};
const HISTORIES = { tree: "Search tree", conflicts: "Conflicts", frontier: "Size of the frontier" };
const PHONE = matchMedia("(max-width: 640px)"); // as in style.css
const LEAST_SCALE = 0.56; // below this, a phone's picture scrolls, so that its values can be read

class Pane {
  constructor(run, parent, player) {
    this.run = run;
    this.jump = (at) => player.jump(run, at);
    this.modes = player.modes;
    this.element = parent.appendChild(
      document.getElementById("pane").content.firstElementChild.cloneNode(true),
    );
    this.find("h1").textContent = run.title;
    this.find(".settings").textContent = run.settings;
    this.find(".cut").hidden = !run.cut;
    this.find(".cut").textContent = run.cut && `Cut short: ${run.cut}`;
    this.find(".history h2").textContent = HISTORIES[run.history] ?? "";
    this.find(".history svg").setAttribute("aria-label", HISTORIES[run.history] ?? "");
    this.find(".history").hidden = !run.history;
    this.element.classList.toggle("no-history", !run.history);
    this.element.classList.toggle("no-board", !run.board && !run.cover);
    this.find(".queue").hidden = !run.queue;
    this.find(".clauses").hidden = !run.clauses;
    this.find(".history .mode").hidden = run.history !== "tree";
    this.modeButtons = this.element.querySelectorAll(".mode");
    for (const button of this.modeButtons)
      button.addEventListener("click", () => player.toggle(button.value));
    this.view = 0;
    this.tabs = run.views.map((name, view) => {
      const tab = html(this.find("nav"), "button", "", name);
      tab.addEventListener("click", () => this.showView(view));
      return tab;
    });
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  showView(view) {
    this.view = view % this.tabs.length;
    this.drawPicture();
  }

  // An implication graph needs the whole screen, so the other runs' panes make way for it.
  arrange() {
    const { analysing, history } = this.run;
    this.element.classList.toggle("analysing", analysing);
    this.element.classList.toggle("tree-alone", this.modes.tree && history === "tree" && !analysing);
    for (const button of this.modeButtons)
      button.setAttribute("aria-pressed", this.modes[button.value]);
  }

  draw() {
    this.drawCaption();
    this.drawCounters();
    if (this.run.queue) drawQueue(this.find(".queue h2"), this.find(".queue ol"), this.run);
    if (this.run.clauses) drawClauses(this.find(".clauses"), this.run);
    this.drawPicture();
    if (this.run.analysing)
      drawImplications(this.find(".implications"), this.run, this.modes.graph);
    if (this.run.history) this.drawHistory();
  }

  drawCaption() {
    const { run } = this,
      { sentence = run.opening, outcome, relation, variable, scores } = run.event;
    let note = relation === undefined ? "" : `Constraint: ${run.relations[relation]}`;
    note = run.event.note ?? note;
    if (scores) {
      const each = ([value, count]) => `${run.values(variable)[value]}\u00a0has\u00a0${count}`;
      const listed = [...scores.slice(0, 12).map(each), ...(scores.length > 12 ? ["…"] : [])];
      note = `Conflicts for ${run.variables[variable].name}: ${listed.join(", ")}`;
    }
    if (run.at === 0) note = "Press → to step, Space to play, ? for the other keys";
    if (run.at === run.length) note = run.ending;
    this.find(".sentence").textContent = sentence;
    this.find(".note").textContent = note;
    this.find(".caption").className = `caption ${firstOf({ good: run.solved, bad: outcome })}`;
    this.fitCaption();
  }

  // The caption keeps its height, so that the pictures stay still: long words shrink.
  fitCaption() {
    const caption = this.find(".caption");
    for (const size of ["large", "medium", "small", "least"]) {
      caption.dataset.size = size;
      if (caption.scrollHeight <= caption.clientHeight) break;
    }
  }

  drawCounters() {
    const { run } = this,
      { deadEnds, solutions } = run.moment,
      list = this.find(".counters");
    const counts = {
      node: run.nodes[run.at],
      check: run.checks[run.at],
      "dead end": deadEnds,
      solution: solutions,
    };
    if (!run.checks.at(-1)) delete counts.check;
    if (!run.searches) delete counts.node;
    if (!run.searches && !solutions) delete counts.solution; // inference alone counts none
    if (run.history !== "tree") delete counts["dead end"];
    list.replaceChildren();
    for (const [noun, count] of Object.entries(counts)) {
      const counter = html(list, "div", "");
      html(counter, "dt", "", count === 1 ? noun : `${noun}s`);
      html(counter, "dd", "", number(count));
    }
  }

  drawPicture() {
    const svg = this.find(".picture svg"),
      name = this.run.views[this.view];
    this.tabs.forEach((tab, view) => tab.setAttribute("aria-pressed", view === this.view));
    svg.setAttribute("aria-label", name);
    svg.replaceChildren();
    svg.style.width = svg.style.height = "";
    VIEWS[name](svg, this.run);
    const sizesItself = name === "Board" && this.run.board.kind === "crossword";
    if (PHONE.matches && !sizesItself) this.magnify(svg);
  }

  magnify(svg) {
    const { width, height } = svg.viewBox.baseVal,
      view = svg.parentElement;
    if (Math.min(view.clientWidth / width, view.clientHeight / height) >= 0.9 * LEAST_SCALE) return;
    svg.style.width = `${width * LEAST_SCALE}px`;
    svg.style.height = `${height * LEAST_SCALE}px`;
    const marked = [".focus", ".broken", ".chosen"].map((role) => svg.querySelector(`.box${role}`));
    const focus = marked.find(Boolean)?.getBoundingClientRect();
    if (!focus) return;
    const { left, top } = view.getBoundingClientRect();
    view.scrollBy(
      focus.left + Math.min(focus.width, view.clientWidth) / 2 - left - view.clientWidth / 2,
      focus.top + Math.min(focus.height, view.clientHeight) / 2 - top - view.clientHeight / 2,
    );
  }

  drawHistory() {
    const scroller = this.find(".scroller"),
      svg = scroller.firstElementChild;
    const { history, height: levels, root } = this.run,
      small = history === "tree" && levels <= 4 && root.leaves <= 4;
    const scale =
      parseFloat(getComputedStyle(document.documentElement).fontSize) / (small ? 12 : 16);
    const width = Math.max(200, scroller.offsetWidth / scale - 18),
      height = Math.max(90, scroller.offsetHeight / scale - 2);
    svg.replaceChildren();
    const draw = history === "tree" ? drawTree : drawChart;
    const alone = this.element.classList.contains("tree-alone");
    const { bottom, above = 0, below = 0 } = draw(svg, this.run, width, height, this.jump, alone);
    svg.setAttribute("viewBox", [0, 0, width, bottom]);
    svg.setAttribute("width", width * scale);
    svg.setAttribute("height", bottom * scale);
    const least = (below - height) * scale; // what lies from `above` to `below` stays in view
    scroller.scrollTop = Math.max(least, Math.min(scroller.scrollTop, above * scale));
  }
}
