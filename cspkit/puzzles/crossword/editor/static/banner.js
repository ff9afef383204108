// What the user is told about saving, and about what a change did besides what was asked.

import { $, sentence, toast } from "./dom.js";
import { unsaved } from "./fields.js";
import { focusGrid } from "./grid.js";
import { act, enqueue, send, state } from "./connection.js";

let noticed = null; // the revision of the last notice shown

export function drawBanner() {
  const { name, exists, problem, changed_outside, unreadable, unwritable } = state.file;
  let saved = exists ? `Saved in ${name}` : `${name} is new`;
  if (!name) saved = "No file: export to keep your work";
  $("saved").textContent = state.stopped ? "Stopped" : problem ? "Not saved" : saved;
  $("saved").classList.toggle("bad", Boolean(state.stopped || problem));

  let text = "";
  if (unwritable.length) text = `${name} leaves something out: ${unwritable.join("; ")}. Export .ipuz to keep it.`;
  if (unreadable.length) text = `Editing saves over ${name}. ${sentence(unreadable.join("; "))}`;
  if (problem) text = `Not saved in ${name}: ${problem}.`;
  if (state.stopped) text = "The editor has stopped. Start it again, and open the address that it prints.";
  if (unsaved.size) text += " This text is not saved, so copy it:";
  $("banner").hidden = !text;
  if ($("banner-text").textContent !== text) $("banner-text").textContent = text;
  $("consent").hidden = state.stopped || !unreadable.length;
  $("reload").hidden = $("overwrite").hidden = state.stopped || !changed_outside;
  $("retry").hidden = state.stopped || !problem || changed_outside;

  const lines = [...unsaved.values()].map(({ details }) => `${subjectOf(details)}: ${details.text}`).join("\n");
  $("unsaved").hidden = !lines;
  if ($("unsaved").value !== lines) $("unsaved").value = lines;
}

function subjectOf({ slot, name }) {
  const entry = state.puzzle.entries.find((each) => String(each.slot) === String(slot));
  return entry ? `${entry.number} ${entry.direction}` : name;
}

// The button takes back the change that the notice is about, and so any that came after it.
export function drawNotice() {
  const { notice } = state;
  if (!notice && !$("toast-undo").hidden) $("toast").hidePopover();
  if (!notice) return;
  $("toast-undo").textContent = notice.steps > 1 ? `Undo ${notice.steps} changes` : "Undo";
  if (notice.revision !== noticed) toast(notice.message, true);
  noticed = notice.revision;
}

$("toast-undo").onclick = () => {
  enqueue(() => state.notice && send("undo", { steps: state.notice.steps }));
  focusGrid();
};
for (const name of ["consent", "reload"]) $(name).onclick = () => act(name);
$("overwrite").onclick = () => act("save", { force: true });
$("retry").onclick = () => act("save");
