// The dialogs for size, opening, rebus squares and export.

import { warnings } from "./checks.js";
import { cursor, isBlock, moveTo, selectEntry, textAt } from "./cursor.js";
import { $, element, sentence, toast } from "./dom.js";
import { focusGrid } from "./grid.js";
import { act, enqueue, request, send, state } from "./connection.js";

function open(id) {
  const { grid } = state.puzzle;
  const saved = state.file.name ? `, in ${state.file.name} too` : "";
  for (const note of document.querySelectorAll(".replaces")) {
    note.textContent = `This replaces the puzzle that you are editing${saved}. Undo brings it back.`;
  }
  $("rows").value = grid.length;
  $("columns").value = grid[0].length;
  $("unready").textContent = warnings().slice(0, 4).map((warning) => sentence(warning.message)).join(" ");
  $(id).showModal();
}

// Make a change that brings another grid, in which the old selection means nothing.
export async function startOver(name, details) {
  const reply = await send(name, details);
  moveTo([0, 0]);
  if (state.puzzle.entries.length) selectEntry(state.puzzle.entries[0]);
  return reply;
}

export function close(button) {
  button.closest("dialog").close();
  focusGrid();
}

for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () => enqueue(() => open(button.dataset.opens)));
}
for (const button of document.querySelectorAll("[data-closes]")) button.onclick = () => close(button);

for (const preset of $("presets").children) {
  preset.onclick = () => ($("rows").value = $("columns").value = preset.value);
}
for (const name of ["new", "resize"]) {
  $(name).onclick = () => {
    if (!$("rows").reportValidity() || !$("columns").reportValidity()) return;
    const size = { height: $("rows").valueAsNumber, width: $("columns").valueAsNumber };
    enqueue(() => startOver(name, size));
    close($(name));
  };
}

export function askForRebus() {
  $("rebus-text").value = isBlock(cursor.cell) ? "" : textAt(cursor.cell);
  $("rebus-problem").textContent = "";
  open("rebus-dialog");
  $("rebus-text").select();
}
$("rebus-done").onclick = () => {
  const text = $("rebus-text").value;
  close($("rebus-done")); // at once, as the next keys are for the grid
  enqueue(() =>
    send("rebus", { cell: cursor.cell, text }).catch((error) => {
      if (error.status !== 400) throw error;
      $("rebus-problem").textContent = sentence(error.message);
      open("rebus-dialog");
    }),
  );
};
$("rebus-text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  $("rebus-done").click();
};

function upload(file) {
  enqueue(async () => {
    if (file.size > 5e6) throw new Error("that is too large; a puzzle to open may be up to 5 MB");
    const bytes = new Uint8Array(await file.arrayBuffer());
    const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    const { losses } = await startOver("open", { name: file.name, content });
    if (losses.length) toast(losses.map(sentence).join(" "));
  });
  focusGrid();
}

$("open").onclick = () => $("upload").click();
$("upload").onchange = () => {
  const [file] = $("upload").files;
  $("upload").value = "";
  if (!file) return;
  if (state.puzzle.grid.flat().every((text) => !text)) return upload(file);
  $("open-name").textContent = `Open ${file.name}?`;
  $("replace").onclick = () => {
    close($("replace"));
    upload(file);
  };
  open("open-dialog");
};

export function download(kind, stem, query) {
  enqueue(async () => {
    const response = await request(`export.${kind}?${new URLSearchParams({ paper: $("paper").value, ...query })}`);
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download: `${stem || "crossword"}.${kind}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const losses = JSON.parse(response.headers.get("X-Losses"));
    if (losses.length) toast(losses.map((loss) => (loss[0] === "." ? `${loss}.` : sentence(loss))).join(" "));
  });
}

for (const button of $("formats").children) {
  button.onclick = () => {
    const stem = state.file.name.replace(/\.\w+$/, "") || state.puzzle.title;
    download(button.dataset.export, stem, { answers: $("answers").checked ? "yes" : "no" });
  };
}
if (/-(US|CA|MX|PH)$/.test(navigator.language)) $("paper").value = "letter";
