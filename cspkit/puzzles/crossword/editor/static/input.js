// The keyboard and the pointer, in the grid. Text arrives through a real input field, so that
// dead keys, input methods, on-screen keyboards and pasting all work.

import { focusClue } from "./clues.js";
import {
  ahead, chosenCells, crossDirection, cursor, entryAt, isBlock, moveTo, nextEntry, region, same, textAt, turn,
} from "./cursor.js";
import { askForRebus } from "./dialogs.js";
import { $ } from "./dom.js";
import { focusGrid } from "./grid.js";
import { enqueue, send, state } from "./connection.js";

const keys = $("keys");
let leaving = null; // while Enter waits in the queue, further keys are for the clue

async function write(text) {
  if (text === " ") return turn();
  if (text === "*") return send("circle", { cells: chosenCells() });
  if ([".", "#", "。", "।"].includes(text)) {
    await send("block", { cells: chosenCells() });
    return region() || moveTo(ahead(1));
  }
  if (!entryAt() && entryAt(crossDirection())) turn();
  const { cell, direction, previous } = cursor;
  const reply = await send("type", { cell, direction, previous, text });
  moveTo(reply.cursor);
  cursor.previous = reply.previous;
}

async function backspace() {
  if (!region() && textAt(cursor.cell) === "") {
    moveTo(ahead(-1));
    if (isBlock(cursor.cell)) return; // it takes a second press to remove a block
  }
  await erase();
}

async function erase() {
  cursor.previous = null;
  await send("erase", { cells: chosenCells() });
}

// An arrow across the current direction only turns, unless there is no entry to turn to.
function arrow(direction, step, extend) {
  if (direction === "across" && state.puzzle.right_to_left) step = -step;
  if (direction !== cursor.direction) {
    turn();
    if (entryAt() && !extend && !region()) return;
  }
  moveTo(ahead(step), extend);
}

function escape() {
  if (state.task?.running) return send("cancel");
  if (region()) return moveTo(cursor.cell);
  $("fill").focus(); // Tab stays in the grid, so this is the keyboard's way out
}

function startClue() {
  const clue = (leaving = { text: "" });
  function arrive() {
    if (leaving === clue) return focusClue(stopLeaving());
    const entry = entryAt(); // the user has clicked elsewhere since, and the focus must stay there
    if (entry && clue.text) return send("clue", { slot: entry.slot, text: entry.clue + clue.text });
  }
  enqueue(arrive).then(() => leaving === clue && stopLeaving()); // in case it was dropped
}

// Gives what has been typed for the clue.
function stopLeaving() {
  const text = (leaving.text = keys.value);
  [leaving, keys.value] = [null, ""];
  return text;
}
addEventListener("pointerdown", () => leaving && stopLeaving(), { capture: true });

const KEYS = {
  ArrowLeft: (shift) => arrow("across", -1, shift),
  ArrowRight: (shift) => arrow("across", 1, shift),
  ArrowUp: (shift) => arrow("down", -1, shift),
  ArrowDown: (shift) => arrow("down", 1, shift),
  Home: (shift) => moveTo(entryAt()?.cells[0] ?? cursor.cell, shift),
  End: (shift) => moveTo(entryAt()?.cells.at(-1) ?? cursor.cell, shift),
  Tab: (shift) => nextEntry(shift ? -1 : 1),
  Backspace: backspace,
  Delete: erase,
  Insert: askForRebus,
  Escape: escape,
};

keys.addEventListener("keydown", (event) => {
  if (leaving || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter") startClue();
  else if (event.key in KEYS) enqueue(() => KEYS[event.key](event.shiftKey));
  else return;
  event.preventDefault();
});

function takeText() {
  if (leaving) return;
  const text = keys.value;
  keys.value = "";
  keys.className = "";
  if (text) enqueue(() => write(text));
}
keys.addEventListener("input", (event) => event.isComposing || takeText());
keys.addEventListener("compositionstart", () => (keys.className = "composing"));
keys.addEventListener("compositionend", takeText);

// While a button is held: whether it draws blocks, what it draws, and the last cell that it met.
let drag = null;

function press(cell, stroke, extend, hadFocus) {
  if (stroke.draws) {
    stroke.black = !isBlock(cell);
    return pull(cell, stroke);
  }
  if (same(cell, cursor.cell) && hadFocus && !region()) stroke.turns = true;
  moveTo(cell, extend);
  if (!entryAt() && entryAt(crossDirection())) turn();
}

async function pull(cell, stroke) {
  stroke.turns = false;
  moveTo(cell, !stroke.draws);
  if (stroke.draws && isBlock(cell) !== stroke.black) await send("block", { cells: [cell] });
}

$("grid").addEventListener("pointerdown", (event) => {
  const { cell } = event.target;
  if (!cell) return;
  const hadFocus = document.activeElement === keys;
  const stroke = { draws: event.button === 2 || $("draw").ariaPressed === "true", last: cell };
  drag = stroke;
  event.target.releasePointerCapture(event.pointerId); // a finger, too, may cross squares
  focusGrid();
  enqueue(() => press(cell, stroke, event.shiftKey, hadFocus));
});

$("grid").addEventListener("pointerover", ({ target: { cell }, buttons }) => {
  const stroke = drag;
  if (!stroke || !buttons || !cell || same(cell, stroke.last)) return;
  stroke.last = cell;
  enqueue(() => pull(cell, stroke));
});

addEventListener("pointerup", () => {
  const stroke = drag;
  drag = null;
  if (stroke) enqueue(() => stroke.turns && entryAt(crossDirection()) && turn());
});

for (const name of ["mousedown", "contextmenu"]) {
  $("grid").addEventListener(name, (event) => event.preventDefault());
}
