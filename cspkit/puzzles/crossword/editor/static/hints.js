// Candidates and shading. They are asked for when the queue is empty, and outside it, so typing
// never waits for them. A quick answer comes first; further ones look ahead, until none is pending.

import { entryAt } from "./cursor.js";
import { $, sentence } from "./dom.js";
import { ask, changed, isIdle, state } from "./connection.js";

const PAGE = 200;
const NONE = {
  letters: [], dead: [], blamed: [], warnings: [], words: [], dead_ends: [], clues: [],
  count: 0, total: 0, trouble: "", early: false, pending: false,
};

export const hints = { ...NONE };

let answered = {};
let asking = false;
let longer = { slot: null, limit: PAGE };

function question() {
  const slot = entryAt()?.slot ?? null;
  const limit = longer.slot === String(slot) ? longer.limit : PAGE;
  return { revision: state.revision, slot, search: $("search").value.trim(), limit };
}

export const areCurrent = () => JSON.stringify(answered) === JSON.stringify(question());
export const areForThisEntry = () => String(answered.slot) === String(question().slot);

export function showMore() {
  const { slot, limit } = question();
  longer = { slot: String(slot), limit: limit * 3 };
  changed();
}

export async function refreshHints() {
  const wanted = !areCurrent() || (hints.pending && !state.task?.running);
  if (asking || !isIdle() || !wanted || state.stopped) return;
  const asked = question();
  asking = true;
  try {
    const reply = await ask("hints", { ...asked, look_ahead: areCurrent() });
    Object.assign(hints, reply, { blamed: reply.blamed ?? hints.blamed }); // so as not to flicker
  } catch (error) {
    Object.assign(hints, NONE, { trouble: sentence(error.message) });
  }
  answered = state.stopped ? {} : asked;
  asking = false;
  changed();
}
