// The boards. `run.board` says which one, and where each variable is on it.

const CELL = 60;

// Each variable is a row, and its value the column of that row's queen.
function drawQueens(svg, run) {
  const n = run.variables.length,
    event = run.event,
    cell = (8 * CELL) / Math.max(n, 8);
  const side = n * cell,
    labelled = n <= 24,
    middle = (place) => (place + 0.5) * cell;
  const margin = labelled
    ? 18 + 0.18 * cell * Math.min(12, longest(run.variables.map((x) => x.name)))
    : 6;
  frame(svg, -margin, -26, side + margin + 8, side + 32);
  const dark =
    n > 64 ? [] : range(n * n).filter((square) => ((square % n) + Math.floor(square / n)) % 2);
  const outline = (square) =>
    `M${(square % n) * cell} ${Math.floor(square / n) * cell}h${cell}v${cell}h${-cell}z`;
  shape(svg, "path", "solid wash", { d: dark.map(outline).join("") });
  box(svg, "box hollow", 0, 0, side, side);
  const local = run.history === "conflicts";
  for (const x of range(n)) {
    const role = run.role(x);
    if (role && (!local || x === event.variable)) highlight(svg, role, 0, x * cell, side, cell);
    if (!labelled) continue;
    const style = role ? "right strong" : "right soft";
    text(svg, style, -9, middle(x), cell * 0.3 + 2, run.variables[x].name, 12);
    text(svg, "soft", middle(x), -14, cell * 0.3 + 2, run.values(0)[x]);
  }
  const attackers = event.conflicted ?? [];
  for (const x of attackers) {
    for (const y of attackers) {
      const a = run.assigned(x),
        b = run.assigned(y);
      if (x < y && [0, y - x].includes(Math.abs(a - b)))
        line(svg, local ? "leaving" : "broken", middle(a), middle(x), middle(b), middle(y));
    }
  }
  for (const [x, was] of event.from ?? []) {
    const now = run.assigned(x),
      y = middle(x);
    if (now === was) continue;
    circle(svg, "box support hollow", middle(was), y, cell * 0.3);
    if (event.scores) continue; // the row's numbers would be struck through
    const short = Math.sign(now - was) * cell * 0.32;
    arrow(svg, "focus", middle(was) + short, y, middle(now) - short, y, 13);
  }
  for (const x of range(n)) {
    const column = run.assigned(x),
      style = firstOf({ broken: attackers.includes(x), solved: run.solved, chosen: true });
    if (column !== NONE) drawQueen(svg, style, middle(column), middle(x), Math.max(cell, 5));
    for (const value of column === NONE && n <= 40 ? run.remaining(x) : [])
      circle(svg, "solid soft", middle(value), middle(x), cell * 0.1);
    for (const value of run.leaving(x)) cross(svg, "leaving", middle(value), middle(x), cell * 0.2);
  }
  for (const [value, count] of n <= 40 ? (event.scores ?? []) : []) {
    const corner = value === run.assigned(event.variable) ? 0.32 * cell : 0, // beside the queen
      [cx, cy] = [middle(value) + corner, middle(event.variable) + 0.8 * corner];
    if (corner) circle(svg, "box", cx, cy, 0.21 * cell);
    text(svg, "score strong", cx, cy, cell * (corner ? 0.32 : 0.46), count);
  }
}

function drawQueen(svg, style, x, y, size) {
  const transform = `translate(${x} ${y}) scale(${size / 60})`,
    group = shape(svg, "g", "queen", { transform });
  shape(group, "path", `solid ${style}`, {
    d: "M-15 12L-21-12-10 1-8-17 0-1 8-17 10 1 21-12 15 12zM-16 15h32v6h-32z",
  });
  for (const tip of [-21, -8, 8, 21])
    circle(group, `solid ${style}`, tip, Math.abs(tip) === 8 ? -18 : -13, 3.4);
}

function drawAxes(svg, rows, columns) {
  rows.forEach((label, row) => text(svg, "soft row", -16, (row + 0.5) * CELL, 17, label));
  columns.forEach((label, column) =>
    text(svg, "soft column", (column + 0.5) * CELL, -14, 17, label),
  );
}

// Each variable is a cell. Regions, such as Sudoku's boxes, get heavy borders.
function drawGrid(svg, run) {
  const { cells, regions } = run.board,
    width = cells[0].length * CELL,
    height = cells.length * CELL;
  frame(svg, -30, -26, width + 36, height + 32);
  const places = cells.flatMap((line, row) =>
    line.map((x, column) => ({ x, row, column, left: column * CELL, top: row * CELL })),
  );
  drawAxes(svg, run.board.rows, run.board.columns);
  for (const { x, left, top } of places) {
    const style = x === NONE ? "solid" : `box plain ${x in run.givens ? "given" : ""}`;
    box(svg, style, left, top, CELL, CELL);
  }
  for (const { row, column, left, top } of regions ? places : []) {
    const region = regions[row][column];
    if (column && regions[row][column - 1] !== region)
      line(svg, "heavy", left, top, left, top + CELL);
    if (row && regions[row - 1][column] !== region) line(svg, "heavy", left, top, left + CELL, top);
  }
  shape(svg, "rect", "line heavy", { width, height });
  for (const { x, left, top } of places) {
    if (x === NONE) continue;
    if (run.role(x)) box(svg, `box ${run.role(x)}`, left + 2, top + 2, CELL - 4, CELL - 4, 4);
    drawCell(svg, run, x, left, top);
  }
}

function drawCell(svg, run, x, left, top) {
  const values = run.values(x),
    leaving = run.leaving(x),
    given = x in run.givens;
  const remaining = given ? [run.givens[x]] : run.remaining(x);
  const middle = [left + CELL / 2, top + CELL / 2];
  if (values.join() === "0,1") {
    // a picture: shade the ones
    if (remaining.length !== 1) return;
    const style = run.assigned(x) === NONE ? "solid soft" : "solid chosen";
    if (remaining[0]) box(svg, style, left + 6, top + 6, CELL - 12, CELL - 12, 4);
    else cross(svg, "", ...middle, 9);
  } else if (remaining.length === 1 && (given || !leaving.length)) {
    const label = shortened(values[remaining[0]], 8);
    const style = firstOf({ strong: given, soft: run.assigned(x) === NONE, chosen: true });
    text(svg, style, ...middle, Math.min(36, 84 / label.length), label);
  } else if (values.length > 16 || longest(values) > 2 || run.variables.length > 300) {
    text(svg, leaving.length ? "leaving" : "soft", ...middle, 14, `${remaining.length} left`);
  } else {
    const across = Math.ceil(Math.sqrt(values.length)),
      pitch = (CELL - 8) / across,
      size = Math.min(20, pitch * (longest(values) > 1 ? 0.78 : 0.9));
    for (const value of [...remaining, ...leaving]) {
      const cx = left + 4 + ((value % across) + 0.5) * pitch,
        cy = top + 4 + (Math.floor(value / across) + 0.5) * pitch,
        gone = leaving.includes(value);
      text(svg, gone ? "leaving" : "soft", cx, cy, size, values[value]);
      if (gone) strike(svg, "leaving", cx, cy, pitch * 0.4, pitch * 0.3);
    }
  }
}
