// The page as a whole: it is redrawn from the state after every change.

import { drawBanner, drawNotice } from "./banner.js";
import { drawChecks } from "./checks.js";
import { drawClues } from "./clues.js";
import { chosenCells, stayInside } from "./cursor.js";
import { askForRebus } from "./dialogs.js";
import { $, plural, toast } from "./dom.js";
import { isSavedAsTyped, saveAsTyped, show } from "./fields.js";
import { drawFilling, fill } from "./filling.js";
import { drawGrid, focusGrid } from "./grid.js";
import { refreshHints } from "./hints.js";
import "./input.js";
import { labelFields } from "./labels.js";
import { act, enqueue, onChange, send, state, watch } from "./connection.js";
import "./worksheet.js";

const credits = document.querySelectorAll("[data-credit]");
const labels = labelFields($("labels"));

function statistics() {
  const { grid, entries } = state.puzzle;
  const blocks = grid.flat().filter((text) => ["#", "%"].includes(text)).length;
  const mean = (numbers) => (numbers.reduce((sum, each) => sum + each, 0) / numbers.length).toFixed(1);
  const scores = entries.map((entry) => entry.score).filter((score) => score !== null);
  const parts = [`${grid.length}×${grid[0].length}`, plural(entries.length, "word"), plural(blocks, "block")];
  if (entries.length) parts.push(`mean length ${mean(entries.map((entry) => entry.cells.length))}`);
  if (scores.length) parts.push(`mean score ${mean(scores)}`);
  return parts.join(" · ");
}

onChange(() => {
  if (!state.puzzle) return;
  stayInside();
  drawBanner();
  drawNotice();
  drawGrid();
  drawFilling();
  drawClues();
  drawChecks();
  for (const field of credits) show(field, state.puzzle[field.dataset.credit], field.dataset.credit);
  for (const field of labels) show(field, state.puzzle.labels[field.name] ?? "", field.name);
  document.title = `${state.puzzle.title || state.file.name || "Untitled"} – crossword editor`;
  $("statistics").textContent = statistics();
  $("symmetry").value = state.puzzle.symmetry;
  $("undo").disabled = !state.can_undo;
  $("redo").disabled = !state.can_redo;
  refreshHints();
});

for (const field of credits) saveAsTyped(field, "credit", () => ({ name: field.dataset.credit }));
for (const field of labels) saveAsTyped(field, "label", () => ({ name: field.name }));
for (const name of ["undo", "redo", "pattern"]) $(name).onclick = () => act(name);
$("clue-all").onclick = () => act("clue_all");
$("circle").onclick = () => enqueue(() => send("circle", { cells: chosenCells() }));
$("rebus").onclick = () => enqueue(askForRebus);
$("shade").onchange = drawGrid;
$("symmetry").onchange = ({ target }) => act("symmetry", { name: target.value });
$("title").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) focusGrid();
});
$("draw").onclick = () => {
  $("draw").ariaPressed = String($("grid").classList.toggle("drawing"));
};

// After a click on a tool, typing goes on in the grid. (A key's click has no count, and is left.)
for (const button of document.querySelectorAll("#grid-tools button, #fill-tools button, #cancel, #ban-entry")) {
  button.addEventListener("click", (event) => event.detail && focusGrid());
}

async function save() {
  if (!state.file.name) return document.querySelector("[data-opens=export-dialog]").click();
  await send("save");
  if (!state.file.problem) toast("Saved. Every change is saved as you make it.");
}

// A box whose text is no part of the puzzle, such as the filter, undoes its own typing.
const hasOwnHistory = (target) => target.matches(":read-write") && target !== $("keys") && !isSavedAsTyped(target);

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog[open]")) return;
  // On a keyboard with no Latin letters, a shortcut goes by the key's place.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const history = { z: () => act(event.shiftKey ? "redo" : "undo"), y: () => act("redo") };
  const shortcut = {
    ...(hasOwnHistory(event.target) ? {} : history),
    s: () => enqueue(save),
    enter: () => fill(event.shiftKey),
  }[key.toLowerCase()];
  if (!shortcut) return;
  event.preventDefault();
  shortcut();
});

focusGrid();
watch();
