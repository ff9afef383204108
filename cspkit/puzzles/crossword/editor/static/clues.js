// The two lists of clues.

import { crossDirection, entryAt, selectEntry } from "./cursor.js";
import { $, element } from "./dom.js";
import { saveAsTyped, show } from "./fields.js";
import { focusGrid } from "./grid.js";
import { enqueue, state } from "./connection.js";

let rows = new Map(); // by slot; a row lasts as long as its entry, and so keeps the focus
let scrolledTo = "";

export const withDots = (word) => word.replaceAll("?", "·");

// `typedAhead` is what the user has typed since asking for the clue.
export function focusClue(typedAhead) {
  const field = rows.get(String(entryAt()?.slot))?.field;
  field?.focus();
  if (!field || !typedAhead) return;
  field.value += typedAhead;
  field.dispatchEvent(new Event("input"));
}

function rowFor(slot) {
  const number = element("b");
  const word = element("span", { className: "word", dir: "auto" });
  const field = element("input", { dir: "auto", placeholder: "Clue", autocomplete: "off" });
  const row = element("li", { number, word, field }, number, word, field);
  const select = () => enqueue(() => entryAt() === row.entry || selectEntry(row.entry));
  saveAsTyped(field, "clue", () => ({ slot }));
  field.addEventListener("focus", select);
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    const step = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    const all = [...rows.values()];
    if (step) all.at((all.indexOf(row) + step) % all.length).field.focus();
    if (step) event.preventDefault();
    if (event.key === "Escape") focusGrid();
  });
  row.addEventListener("click", (event) => {
    if (event.target === field) return;
    select();
    focusGrid();
  });
  return row;
}

export function drawClues() {
  const { entries, listed } = state.puzzle;
  const slots = entries.map((entry) => String(entry.slot));
  if (slots.join() !== [...rows.keys()].join()) {
    rows = new Map(entries.map(({ slot }, at) => [slots[at], rows.get(slots[at]) ?? rowFor(slot)]));
    $("across").replaceChildren();
    $("down").replaceChildren();
    entries.forEach((entry, at) => $(entry.direction).append(rows.get(slots[at])));
    scrolledTo = "";
  }
  const [current, crossing] = [entryAt(), entryAt(crossDirection())];
  entries.forEach((entry, at) => {
    const row = rows.get(slots[at]);
    if (row.entry?.word !== entry.word || row.entry.number !== entry.number) {
      row.number.textContent = entry.number;
      row.word.textContent = withDots(entry.word);
      row.field.ariaLabel = `Clue for ${entry.number} ${entry.direction}`;
    }
    row.entry = entry;
    row.classList.toggle("current", entry === current);
    row.classList.toggle("crossing", entry === crossing);
    row.classList.toggle("doubted", Boolean(entry.written_for));
    row.title = entry.written_for ? `Review this clue: it was written for ${entry.written_for}` : "";
    show(row.field, entry.clue, entry.slot);
  });
  if (scrolledTo !== `${current?.slot} ${crossing?.slot}`) {
    scrolledTo = `${current?.slot} ${crossing?.slot}`;
    for (const entry of [current, crossing]) if (entry) reveal(rows.get(String(entry.slot)));
  }
  $("clue-count").textContent = `${entries.filter((entry) => entry.clue).length} of ${entries.length}`;
  $("clue-all").hidden = !listed.clues;
}

// Unlike scrollIntoView, this scrolls the list and never the page.
function reveal(row) {
  const [inner, outer] = [row, row.parentNode].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    row.parentNode.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
