// Text fields that are saved at each key: clues, the title and the credits.

import { enqueue, isIdle, onChange, send, state } from "./connection.js";

// Text that was typed while the editor did not answer, by what it is for. It stays in its field.
export const unsaved = new Map();

const fields = new WeakSet();
const keyOf = (details) => String(details.slot ?? details.name);

export const isSavedAsTyped = (field) => fields.has(field);

async function save(name, details) {
  try {
    await send(name, details);
  } catch (error) {
    if (state.stopped) unsaved.set(keyOf(details), { name, details: { revision: state.revision, ...details } });
    throw error;
  }
}

// `details` names what the field edits, and is asked when the key's turn in the queue comes.
export function saveAsTyped(field, name, details) {
  fields.add(field);
  field.addEventListener("input", () => {
    const text = field.value;
    enqueue(() => save(name, { ...details(), text, keystroke: true }));
  });
}

// A field whose keys are still on their way is ahead of the server, and is left alone. Another
// tab's change always shows, or the next key would overwrite it unseen.
export function show(field, saved, subject) {
  const text = unsaved.get(String(subject))?.details.text ?? saved;
  const typing = field === document.activeElement && !state.fromElsewhere;
  if (typing && (!isIdle() || field.value.trim() === text.trim())) return;
  if (field.value !== text) field.value = text;
}

// The editor answers again, as when a tunnel to it is mended.
onChange(() => {
  if (state.stopped) return;
  for (const { name, details } of unsaved.values()) enqueue(() => save(name, details));
  unsaved.clear();
});

// A browser has one history for all fields, so Ctrl+Z in another would reach back into these.
addEventListener("beforeinput", (event) => {
  if (event.inputType.startsWith("history") && event.target !== document.activeElement) event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (!isIdle() || unsaved.size || state.file?.problem) event.preventDefault();
});
