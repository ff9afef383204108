// The middle panel: autofill, and for the current entry its candidates or its clue.

import { withDots } from "./clues.js";
import { entryAt, region } from "./cursor.js";
import { $, element, plural } from "./dom.js";
import { saveAsTyped, show } from "./fields.js";
import { drawGrid, focusGrid, overlay } from "./grid.js";
import { areCurrent, areForThisEntry, hints, showMore } from "./hints.js";
import { act, changed, enqueue, send, state } from "./connection.js";

const shown = {}; // what each list was last made from

function list(id, items, row) {
  if (shown[id] === JSON.stringify(items)) return false;
  shown[id] = JSON.stringify(items);
  $(id).replaceChildren(...items.map((item) => element("li", {}, ...row(item))));
  return true;
}

function preview(word) {
  overlay.word = word;
  drawGrid();
}

function candidateRow([word, score]) {
  function place() {
    // The list may be a moment behind the grid, and must not overwrite a letter just typed.
    if (!areCurrent()) return;
    act("place", { slot: entryAt().slot, word });
    $("search").value = "";
    focusGrid();
  }
  const choose = element(
    "button",
    { className: "choose", onclick: place, onpointerenter: () => preview(word), onpointerleave: () => preview(null) },
    element("span", { className: "word", dir: "auto" }, word),
    element("span", { className: "verdict", title: "With this word, the grid has no fill" }, "dead end"),
    element("span", { className: "score" }, score),
  );
  const ban = { className: "ban", ariaLabel: `Ban ${word}`, onclick: () => act("ban", { word }) };
  return [choose, element("button", ban, "Ban")];
}

// Dead ends are marked as they are found. They sink too, but never from under the pointer.
function drawCandidates() {
  const { words } = hints; // the last entry's stay until this one's come, so as not to flicker
  const deadEnds = new Set(hints.dead_ends);
  const inUse = $("candidates").matches(":hover, :focus-within") && shown.unsorted === JSON.stringify(words);
  const sorted = words.toSorted(([one], [other]) => deadEnds.has(one) - deadEnds.has(other));
  shown.unsorted = JSON.stringify(words);
  if (!inUse && list("candidates", sorted, candidateRow) && overlay.word) preview(null);
  for (const row of $("candidates").children) {
    row.classList.toggle("dead-end", deadEnds.has(row.querySelector(".word").textContent));
  }
  $("candidates").classList.toggle("waiting", !areCurrent());
  $("candidates").ariaBusy = String(hints.pending);
  $("more").hidden = !words.length || words.length >= hints.count;
}

function suggestionRow(text) {
  const onclick = () => enqueue(() => send("clue", { slot: entryAt().slot, text }));
  return [element("button", { dir: "auto", onclick }, text)];
}

function bannedRow(word) {
  return [element("button", { title: "Allow it again", onclick: () => act("unban", { word }) }, `${word} ×`)];
}

function noteOn(entry) {
  if (!entry) return "";
  if (entry.finished) return entry.score === null ? "Not in the word list" : `Score ${entry.score}`;
  if (!areForThisEntry()) return "…";
  if (hints.trouble) return hints.trouble;
  if (hints.dead.some((slot) => String(slot) === String(entry.slot))) return "No word fits";
  const filtered = $("search").value.trim() ? `${hints.count.toLocaleString("en")} of ` : "";
  return filtered + plural(hints.total, "candidate");
}

function drawTask() {
  const { task } = state;
  const running = Boolean(task?.running);
  const fresh = running || task?.revision === state.revision;
  let scope = "Autofill keeps what you typed. Drag over a region to fill only that.";
  if (hints.early) scope = "Type your theme answers. Then draw blocks, or press Generate pattern.";
  if (region()) scope = `These buttons act on the ${plural(region().length, "selected square")}.`;
  const text = fresh ? task.message : scope;
  if ($("task-text").textContent !== text) $("task-text").textContent = text;
  $("task-text").classList.toggle("bad", fresh && Boolean(task.failed));
  $("busy").hidden = $("cancel").hidden = !running;
  $("fill").textContent = region() ? "Fill region" : "Autofill";
  $("keep").disabled = $("unfill").disabled = !state.puzzle.pencilled.length;
}

export function drawFilling() {
  const { banned, min_score, listed } = state.puzzle;
  const entry = entryAt();
  const finished = Boolean(entry?.finished);
  const clues = areForThisEntry() ? hints.clues : [];
  drawTask();
  $("entry-name").textContent = entry ? `${entry.number} ${entry.direction} (${entry.cells.length})` : "No entry here";
  $("entry-word").textContent = withDots(entry?.word ?? "");
  $("entry-note").textContent = noteOn(entry);
  $("entry-note").classList.toggle("bad", noteOn(entry) === "No word fits");
  if (document.activeElement !== $("min-score")) $("min-score").value = min_score ?? "";

  drawCandidates();
  $("alternatives").hidden = !finished || !hints.words.length;
  $("finished").hidden = !finished;
  $("doubt").hidden = !entry?.written_for;
  $("doubt-text").textContent = `This clue was written for ${entry?.written_for}.`;
  show($("clue"), entry?.clue ?? "", entry?.slot);
  list("suggestions", clues, suggestionRow);
  $("no-suggestions").hidden = clues.length > 0 || !areForThisEntry();
  $("no-suggestions").textContent = listed.clues
    ? "The word bank has no clue for this."
    : "For suggested clues, start the editor with a word bank: --words bank.db";

  $("bans-count").textContent = `Banned words (${banned.length})`;
  list("banned", banned, bannedRow);
}

export const fill = (another) => enqueue(() => send("fill", { cells: region(), another }));

$("fill").onclick = () => fill(false);
$("another").onclick = () => fill(true);
$("cancel").onclick = () => act("cancel");
for (const name of ["keep", "unfill"]) $(name).onclick = () => enqueue(() => send(name, { cells: region() }));
$("ban-entry").onclick = () => enqueue(() => send("ban", { word: entryAt().word }));
$("still-fits").onclick = () => enqueue(() => send("clue", { slot: entryAt().slot, text: entryAt().clue }));
$("more").onclick = showMore;
$("search").oninput = changed;
$("min-score").onchange = ({ target: { value } }) => act("min_score", { score: value ? Math.round(value) : null });
$("ban-word").onkeydown = ({ key, isComposing, target }) => {
  if (key !== "Enter" || isComposing) return;
  act("ban", { word: target.value });
  target.value = "";
};
saveAsTyped($("clue"), "clue", () => ({ slot: entryAt().slot }));
$("clue").onkeydown = (event) => {
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  focusGrid();
};
