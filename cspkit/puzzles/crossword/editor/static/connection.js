// What the server last said, and the requests that change it.
//
// The user's actions wait in one queue, so each sees the result of the one before, however fast
// they are typed. When another tab has got in first, the rest of the queue was meant for a puzzle
// that is gone, and so were the keys that follow without a pause: all are dropped.

import { sentence, toast } from "./dom.js";

const PAUSE = 1000; // milliseconds

const tab = crypto.randomUUID();
const listeners = [];
let queue = Promise.resolve();
let waiting = 0;
let refusal = null; // the latest
let deafUntil = 0;

export const state = {
  puzzle: null,
  revision: -1,
  task: null,
  notice: null, // about this tab's own change
  stopped: false, // the server does not answer
  fromElsewhere: false, // the latest change is another tab's
};

export const onChange = (listener) => listeners.push(listener);
export const changed = () => listeners.forEach((listener) => listener());
export const isIdle = () => waiting === 0;

export function enqueue(action) {
  const before = refusal;
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue
    .then(() => refusal === before && action())
    .catch((error) => toast(sentence(error.message)))
    .then(() => {
      waiting -= 1;
      document.body.ariaBusy = String(waiting > 0);
      changed();
    });
  return queue;
}

export async function request(path, body) {
  const headers = { "Content-Type": "application/json" };
  const options = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => null);
  if (response?.ok) return response;
  if (!response || response.status === 404) { // an editor started since has another address
    state.stopped = true;
    throw new Error("the editor has stopped");
  }
  const { error } = await response.json();
  throw Object.assign(new Error(error), { status: response.status });
}

export const ask = async (path, body) => (await request(path, body)).json();

// Make a change. Call it from an action in the queue.
export async function send(name, details = {}) {
  try {
    const reply = await ask(`do/${name}`, { tab, revision: state.revision, ...details });
    take(reply);
    return reply;
  } catch (error) {
    if (error.status === 409) {
      take(await ask("state"));
      refusal = error;
      deafUntil = performance.now() + PAUSE;
    }
    throw error;
  }
}

export const act = (name, details) => enqueue(() => send(name, details));

function take(reply) {
  const { revision, writer, can_undo, can_redo, file, task } = reply;
  state.fromElsewhere = state.puzzle !== null && revision !== state.revision && writer !== tab;
  Object.assign(state, { revision, can_undo, can_redo, file, task, stopped: false });
  state.notice = writer === tab ? reply.notice : null;
  state.puzzle = reply.puzzle ?? state.puzzle;
  changed();
  state.fromElsewhere = false;
}

// Follow a running task, and other tabs. News that comes while an action waits is dropped: that
// action was meant for the puzzle on the screen, and the server must judge it against that.
export async function watch() {
  let due = 0;
  for (;;) {
    if (state.task?.running || performance.now() >= due) {
      due = performance.now() + 1000;
      await poll();
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

async function poll() {
  const before = queue;
  if (!isIdle()) return;
  const reply = await ask(`state?shown=${state.revision}`).catch(() => null);
  if (reply === null) {
    state.stopped = true;
    changed();
  } else if (queue === before) {
    if (state.puzzle && reply.puzzle && reply.writer !== tab) toast("Updated from another tab.");
    take(reply);
  }
}

function dropKey(event) {
  if (performance.now() >= deafUntil) return;
  deafUntil = performance.now() + PAUSE;
  event.preventDefault();
  event.stopPropagation();
  toast(`${sentence(refusal.message)} Look at it, then type again.`);
}
for (const name of ["keydown", "beforeinput"]) addEventListener(name, dropKey, { capture: true });
addEventListener("pointerdown", () => (deafUntil = 0), { capture: true });
