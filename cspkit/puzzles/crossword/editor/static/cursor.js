// Where the user is in the grid: a cell, a direction, and perhaps a region. A cell is [row, col].

import { state } from "./connection.js";

export const cursor = {
  cell: [0, 0],
  direction: "across",
  anchor: null, // the far corner of the selected region
  previous: null, // the cell just typed in, which a vowel sign or an accent would join
};

export const same = (one, other) => String(one) === String(other);
export const textAt = ([row, col]) => state.puzzle.grid[row]?.[col];
export const isBlock = (cell) => ["#", "%"].includes(textAt(cell));
export const crossDirection = () => (cursor.direction === "across" ? "down" : "across");

export function entryAt(direction = cursor.direction) {
  const [row, col] = cursor.cell;
  const covers = (entry) => entry.cells.some((cell) => cell[0] === row && cell[1] === col);
  return state.puzzle.entries.find((entry) => entry.direction === direction && covers(entry));
}

export function moveTo(cell, extend = false) {
  if (textAt(cell) === undefined) return;
  cursor.anchor = extend ? (cursor.anchor ?? cursor.cell) : null;
  cursor.cell = cell;
  cursor.previous = null;
}

export function turn() {
  cursor.direction = crossDirection();
  cursor.previous = null;
}

// The cell so many steps along the current direction.
export function ahead(steps) {
  const [row, col] = cursor.cell;
  return cursor.direction === "across" ? [row, col + steps] : [row + steps, col];
}

export function selectEntry(entry) {
  cursor.direction = entry.direction;
  moveTo(entry.cells[0]);
}

export function nextEntry(step) {
  const { entries } = state.puzzle;
  const at = entries.indexOf(entryAt() ?? entryAt(crossDirection()));
  if (entries.length) selectEntry(entries.at(at < 0 ? 0 : (at + step) % entries.length));
}

// The selected cells, or null if there is only the cursor.
export function region() {
  if (!cursor.anchor || same(cursor.anchor, cursor.cell)) return null;
  const span = (axis) => {
    const [first, last] = [cursor.anchor[axis], cursor.cell[axis]].sort((a, b) => a - b);
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  };
  return span(0).flatMap((row) => span(1).map((col) => [row, col]));
}

export const chosenCells = () => region() ?? [cursor.cell];

export function twinOf([row, col]) {
  const { grid, symmetry } = state.puzzle;
  if (symmetry === "none") return null;
  return [symmetry === "mirror" ? row : grid.length - 1 - row, grid[0].length - 1 - col];
}

// The grid may have shrunk under the cursor.
export function stayInside() {
  if (textAt(cursor.cell) === undefined) moveTo([0, 0]);
  for (const name of ["anchor", "previous"]) {
    if (cursor[name] && textAt(cursor[name]) === undefined) cursor[name] = null;
  }
}
