// The teacher's dialog: paste words and clues, get a layout, try another, print it.

import { close, download, startOver } from "./dialogs.js";
import { $, element, sentence } from "./dom.js";
import { labelFields } from "./labels.js";
import { ask, enqueue, state } from "./connection.js";

const labels = labelFields($("worksheet-labels"));

let layout = {}; // the layout on show
let working = Promise.resolve();

const form = () => ({
  text: $("worksheet-text").value,
  title: $("worksheet-title").value,
  clue_first: $("clue-first").checked,
  labels: labels.map(({ name, value }) => [name, value]),
});

function draw() {
  $("worksheet-picture").hidden = !layout.number;
  for (const button of document.querySelectorAll("[data-needs-layout]")) button.disabled = !layout.number;
  if (!layout.number) return;
  const answers = $("worksheet-answers").checked ? "yes" : "no";
  $("worksheet-picture").src = `export.svg?worksheet=${layout.number}&answers=${answers}`;
  $("worksheet-summary").textContent = layout.summary;
  $("worksheet-notes").replaceChildren(...layout.notes.map((note) => element("li", {}, note)));
}

// Bring the layout up to date with the fields, then do something with it.
function layOut(another, then = () => {}) {
  working = working.then(async () => {
    const wanted = form();
    try {
      if (another || Object.keys(wanted).some((name) => String(wanted[name]) !== String(layout.form?.[name]))) {
        $("worksheet-summary").textContent = "Laying out the words…";
        layout = await ask("worksheet", { ...wanted, shown: layout.number, another });
      }
      draw();
      then();
    } catch (error) {
      $("worksheet-summary").textContent = "";
      $("worksheet-notes").replaceChildren(element("li", { className: "bad" }, sentence(error.message)));
    }
  });
}

function print() {
  $("printer").onload = () => $("printer").contentWindow.print();
  $("printer").src = `export.html?worksheet=${layout.number}&answers=no`;
}

function adopt() {
  const inUse = state.file.name && state.puzzle.grid.flat().some((text) => text);
  if (inUse && !confirm(`Replace the puzzle in ${state.file.name}? Undo brings it back.`)) return;
  enqueue(() => startOver("adopt", { number: layout.number }));
  close($("adopt"));
}

const save = (kind) => download(kind, layout.title, { worksheet: layout.number });

$("lay-out").onclick = () => layOut(false);
$("lay-out-again").onclick = () => layOut(true);
$("worksheet-form").onchange = ({ target }) => {
  if (layout.number && target !== $("worksheet-text")) layOut(false);
};
$("worksheet-answers").onchange = draw;
$("print").onclick = () => layOut(false, print);
$("worksheet-pdf").onclick = () => layOut(false, () => save("pdf"));
$("worksheet-page").onclick = () => layOut(false, () => save("html"));
$("adopt").onclick = () => layOut(false, adopt);

// The text outlasts a reload even if it was never laid out, and a closed tab if it was.
$("worksheet-text").oninput = ({ target }) => sessionStorage.setItem("words", target.value);
ask("worksheet").then((latest) => {
  layout = latest;
  $("worksheet-text").value ||= sessionStorage.getItem("words") ?? layout.form?.text ?? "";
  if (!layout.form) return;
  $("worksheet-title").value ||= layout.form.title;
  $("clue-first").checked = layout.form.clue_first;
  for (const field of labels) field.value ||= new Map(layout.form.labels).get(field.name) ?? "";
  draw();
});
