// Drawing the grid. Only the squares whose look has changed are touched.

import { cursor, entryAt, isBlock, region, twinOf } from "./cursor.js";
import { $, element } from "./dom.js";
import { hints } from "./hints.js";
import { state } from "./connection.js";

const HEAT = [1, 3, 6, 10]; // the most letters left for each shade
const SMALLEST = 16; // pixels a side
const graphemes = (text) => [...new Intl.Segmenter().segment(text)].map((part) => part.segment);

// Shown while the pointer is over a candidate or a warning.
export const overlay = { word: null, flagged: [] };

export const focusGrid = () => $("keys").focus({ preventScroll: true });

let squares = [];
let scrolledTo = null;

function build(height, width) {
  const square = (cell) => element("div", { role: "gridcell", cell, id: `cell-${cell.join("-")}` });
  squares = Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, col) => square([row, col])),
  );
  $("grid").replaceChildren(...squares.map((row) => element("div", { role: "row" }, ...row)));
  fit();
}

// The largest squares that fit, in whole pixels so that the lines are even. A huge grid scrolls.
function fit() {
  if (!squares.length) return;
  const { offsetWidth, offsetHeight } = $("stage");
  const side = Math.min((offsetWidth - 4) / squares[0].length, (offsetHeight - 4) / squares.length);
  $("grid").style.setProperty("--side", `${Math.floor(Math.max(SMALLEST, Math.min(side, 84)))}px`);
}
new ResizeObserver(fit).observe($("stage"));

function looks() {
  const { puzzle, task } = state;
  const all = puzzle.grid.map((row) => row.map((text) => ({ text, classes: "cell", number: "", tip: "" })));
  const at = ([row, col]) => all[row]?.[col] ?? {}; // hints may be for a grid of another size
  const mark = (cells, name) => cells.forEach((cell) => (at(cell).classes += ` ${name}`));
  const entry = entryAt();

  for (const look of all.flat()) {
    if (["#", "%"].includes(look.text)) Object.assign(look, { text: "", classes: "cell block" });
  }
  for (const each of puzzle.entries) at(each.slot).number = each.number;
  for (const bar of puzzle.bars) mark([bar], `bar-${bar[2]}`);
  for (const [row, col, letters] of hints.letters) {
    if (puzzle.grid[row]?.[col] !== "") continue;
    const heat = HEAT.findIndex((most) => letters.length <= most) + 1;
    if (heat && $("shade").checked) mark([[row, col]], `heat-${heat}`);
    at([row, col]).tip = `${letters.length} left: ${letters.slice(0, 60).join(" ")}`;
  }
  const culprits = task?.revision === state.revision ? (task.culprits ?? []) : [];
  const blamed = new Set([...hints.blamed, ...culprits].map(String));
  for (const each of puzzle.entries) if (blamed.has(String(each.slot))) mark(each.cells, "dead");
  mark(puzzle.circles, "circled");
  mark(puzzle.outside, "outside");
  mark(puzzle.pencilled, "pencilled");
  mark(overlay.flagged, "flagged");
  if (region()) mark(region(), "selected");
  else mark(entry?.cells ?? [], "current");
  mark([cursor.cell], "cursor");
  if (twinOf(cursor.cell) && !region()) mark([twinOf(cursor.cell)], "twin");

  const letters = graphemes(overlay.word ?? "");
  if (letters.length === entry?.cells.length) {
    entry.cells.forEach((cell, place) => {
      if (at(cell).text === letters[place]) return;
      at(cell).text = letters[place];
      mark([cell], "previewed");
    });
  }
  return all;
}

function paint(square, look) {
  const summary = Object.values(look).join("|");
  if (square.summary === summary) return;
  Object.assign(square, { summary, className: look.classes, textContent: look.text, title: look.tip });
  square.dataset.number = look.number;
  const length = look.text.length > 1 ? graphemes(look.text).length : 1;
  square.style.setProperty("--shrink", length > 1 ? 2.2 / (length + 1) : 1);
}

export function drawGrid() {
  const { grid, right_to_left } = state.puzzle;
  if (grid.length !== squares.length || grid[0].length !== squares[0].length) {
    build(grid.length, grid[0].length);
  }
  $("grid").classList.toggle("mirrored", right_to_left);
  looks().forEach((row, r) => row.forEach((look, c) => paint(squares[r][c], look)));

  const [row, col] = cursor.cell;
  const square = squares[row][col];
  const content = isBlock(cursor.cell) ? "block" : grid[row][col] || "empty";
  $("keys").ariaLabel = `Row ${row + 1}, column ${col + 1}, ${cursor.direction}: ${content}`;
  if (square !== scrolledTo) {
    // An input method opens its window beside the focused field.
    $("keys").style.left = `${square.offsetLeft}px`;
    $("keys").style.top = `${square.offsetTop}px`;
    if (document.activeElement === $("keys")) square.scrollIntoView({ block: "nearest", inline: "nearest" });
    scrolledTo = square;
  }
}
