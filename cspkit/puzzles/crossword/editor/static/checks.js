// The list of what is still wrong with the puzzle. Pointing at an item shows its squares.

import { focusClue } from "./clues.js";
import { cursor, moveTo, selectEntry } from "./cursor.js";
import { $, element } from "./dom.js";
import { drawGrid, focusGrid, overlay } from "./grid.js";
import { hints } from "./hints.js";
import { enqueue, state } from "./connection.js";

const NEEDS_A_CLUE = { unclued: (entry) => !entry.clue, doubted: (entry) => entry.written_for };

let shown = "";

export const warnings = () => [...hints.warnings, ...state.puzzle.warnings];

export function drawChecks() {
  const all = warnings();
  if (shown === JSON.stringify(all)) return;
  shown = JSON.stringify(all);
  const clean = element("li", { className: "clean" }, "✓ Nothing to fix");
  $("warnings").replaceChildren(...(all.length ? all.map(warningRow) : [clean]));
  if (overlay.flagged.length) flag([]);
}

function flag(cells) {
  overlay.flagged = cells;
  drawGrid();
}

function warningRow({ kind, message, cells }) {
  function visit() {
    const entry = kind in NEEDS_A_CLUE && state.puzzle.entries.find(NEEDS_A_CLUE[kind]);
    if (entry) {
      selectEntry(entry);
      return focusClue();
    }
    moveTo(cells[0]);
    cursor.direction = String(cells[1]) === String([cells[0][0] + 1, cells[0][1]]) ? "down" : "across";
    focusGrid();
  }
  const button = element("button", { className: kind, onclick: () => enqueue(visit) }, message);
  return element("li", { onpointerenter: () => flag(cells), onpointerleave: () => flag([]) }, button);
}
