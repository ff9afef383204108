// Pointers, keys and buttons.
const board = $("board");
const typed = kinds.find((kind) => kind.typed);
const corners = places.flatMap((place) => place.ends);
const stride =
  kinds.some((kind) => kind.isLine) || new Set(corners.map(([r]) => r & 1)).size > 1 ? 1 : 2;
const bounds = [0, 1].map((axis) =>
  [Math.min, Math.max].map((pick) =>
    corners.reduce((far, at) => pick(far, at[axis]), corners[0]?.[axis] ?? 0),
  ),
);
const isOn = (id) => $(id)?.getAttribute("aria-pressed") === "true";

let chosen = $("kind0") ? kinds[0] : null; // the kind that clicks are for, if two want the same ones
let cursor = (stride === 2 && open[0]?.middle) || bounds.map(([least]) => least);
let byKeys = false;
let drag = null;
let typing = null; // the digits typed into one cell since the cursor came to it
let hint = null;

const inPlay = () => (chosen ? [chosen] : kinds);
const dragged = () => inPlay().find((kind) => kind.isLine) ?? inPlay()[0];
const placeAt = (position, among = inPlay()) =>
  among.map((kind) => kind.at.get(`${position}`)).find(Boolean);
const isOpen = (place) => place !== undefined && place.given === undefined;

function show(message) {
  const side = stride === 2 || (typed && typed.at.has(`${cursor}`)) ? 1.9 : 0.9;
  paint(
    drag?.draft ?? new Map(),
    hint,
    (byKeys || inPlay().includes(typed)) && { at: cursor, side },
  );
  $("rulers").hidden = !hint;
  const solved = isSolved();
  report(message ?? hint?.text ?? standing(), solved);
  const judging = game.solutions.length && !solved;
  const usable = {
    undo: past.read().length,
    redo: future.read().length,
    check: judging,
    hint: judging,
    apply: hint?.changes,
  };
  for (const [id, can] of Object.entries(usable)) $(id)?.setAttribute("aria-disabled", !can);
  kinds.forEach((kind, number) =>
    $(`kind${number}`)?.setAttribute("aria-pressed", kind === chosen),
  );
}

const bringIntoView = (selector) =>
  board.querySelector(selector)?.scrollIntoView({ block: "nearest", inline: "nearest" });

// Do something to the board, after which a hint or a half-typed number is out of date.
function act(action) {
  hint = typing = null;
  load();
  show(action?.() || undefined);
}

const put = (pairs) =>
  void move(pairs.filter(([place]) => isOpen(place)).map(([place, mark]) => [place.name, mark]));

// What a click makes of a place. A line that is dragged over is never crossed out by accident.
function following(place, asEmpty, byDragging = false) {
  const { values, blank } = place.kind;
  const value = valueOf(place);
  if (asEmpty) return value === values.at(-1) ? null : values.at(-1);
  const round = byDragging && place.isLine ? values.filter((each) => each !== blank) : values;
  return round[round.indexOf(value) + 1] ?? null;
}

function click(place, asEmpty) {
  if (isOpen(place) && !place.kind.typed) act(() => put([[place, following(place, asEmpty)]]));
  else show();
}

// The nearest of the positions at which the lines of a kind end, or of its cells.
function nodeNear(position, kind) {
  const [origin] = kind.places[0]?.ends ?? [[0, 0]];
  return position.map((at, axis) => origin[axis] + 2 * Math.round((at - origin[axis]) / 2));
}

// A drag goes from node to node. The first place that it meets decides what it puts on all.
class Drag {
  constructor(position, asEmpty) {
    Object.assign(this, {
      start: position,
      asEmpty,
      kind: dragged(),
      draft: new Map(),
      travelled: false,
    });
    this.node = nodeNear(position, this.kind);
  }

  step(way) {
    const from = this.node;
    this.node = plus(from, way, 2);
    this.travelled = true;
    const met = this.kind.isLine ? [plus(from, way)] : [from, this.node];
    for (const place of met.map((at) => placeAt(at, [this.kind])).filter(isOpen)) {
      if (!this.draft.size) this.mark = following(place, this.asEmpty, true);
      if (!this.kind.typed) this.draft.set(place, this.mark);
    }
  }

  reach(position) {
    for (;;) {
      const [down, across] = plus(position, this.node, -1);
      if (Math.max(Math.abs(down), Math.abs(across)) < 1.3) return;
      this.step(Math.abs(down) > Math.abs(across) ? [Math.sign(down), 0] : [0, Math.sign(across)]);
    }
  }
}

function positionOf(event) {
  const matrix = board.querySelector("svg").getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
  return [y / HALF - 1, x / HALF - 1];
}

// A cell takes the clicks in its middle, and a line those near it.
function positionClicked([r, c]) {
  const around = [Math.floor, Math.ceil].flatMap((row) => [
    [row(r), Math.floor(c)],
    [row(r), Math.ceil(c)],
  ]);
  const distance = (at) => Math.hypot(at[0] - r, at[1] - c) * (placeAt(at).isLine ? 1 : 0.5);
  return around
    .filter((at) => placeAt(at) && distance(at) < 0.9)
    .sort((a, b) => distance(a) - distance(b))[0];
}

board.addEventListener("pointerdown", (event) => {
  const wanted = event.isPrimary && event.button !== 1 && !isOn("move"); // a second finger zooms
  drag = wanted ? new Drag(positionOf(event), (event.button === 2) !== isOn("empty")) : null;
  if (wanted) board.setPointerCapture(event.pointerId);
  else show();
});

board.addEventListener("pointermove", (event) => {
  if (!drag) return;
  const before = drag.draft.size;
  for (const each of [...(event.getCoalescedEvents?.() ?? []), event]) drag.reach(positionOf(each));
  if (drag.draft.size > before) show();
});

board.addEventListener("pointerup", () => {
  if (!drag) return;
  const { start, draft, asEmpty, travelled } = drag;
  const position = positionClicked(start);
  drag = typing = null;
  byKeys = false;
  cursor = position ?? cursor;
  if (draft.size) act(() => put([...draft]));
  else click(travelled ? undefined : placeAt(position), asEmpty);
});

board.addEventListener("pointercancel", () => {
  drag = null;
  show();
});
// Or the browser takes a quick stroke for a fling, and spends the next tap on stopping that.
board.addEventListener(
  "touchmove",
  (event) => drag && board.matches(".drawn-on") && event.cancelable && event.preventDefault(),
  { passive: false },
);
board.addEventListener("contextmenu", (event) => event.preventDefault());

// A digit goes on the end of those just typed, if that can still make one of the puzzle's numbers.
function type(digit) {
  const place = typed && placeAt(cursor, [typed]);
  if (!isOpen(place)) return;
  const begins = (text) => typed.values.some((value) => `${value}`.startsWith(text));
  const earlier = typing && begins(typing.text + digit) ? typing : null;
  const text = (earlier?.text ?? "") + digit;
  if (!begins(text))
    return show(
      `The numbers here run from ${Math.min(...typed.values)} to ${Math.max(...typed.values)}.`,
    );
  let changed = false;
  act(() => {
    if (earlier?.changed) travel(past, future);
    const [value, notes] = [Number(text), notesOf(place)];
    if (!typed.values.includes(value)) return;
    const noted = notes.includes(value)
      ? notes.filter((each) => each !== value)
      : [...notes, value].sort((a, b) => a - b);
    changed = move([[place.name, isOn("notes") ? (noted.length ? noted : null) : value]]);
  });
  typing = { text, changed };
}

function within(position) {
  return position.map((at, axis) => Math.min(Math.max(at, bounds[axis][0]), bounds[axis][1]));
}

// With Shift, a line is drawn to the next node, or a cell's mark is copied to the next cell.
function arrow(way, marking) {
  const kind = dragged();
  const from = marking ? within(nodeNear(plus(cursor, way, -0.1), kind)) : cursor;
  const line = marking && kind.isLine && placeAt(plus(from, way), [kind]);
  cursor = line
    ? line.ends[way[0] + way[1] > 0 ? 1 : 0]
    : within(plus(from, way, marking ? 2 : stride));
  typing = null;
  if (isOpen(line || undefined)) act(() => put([[line, following(line, isOn("empty"), true)]]));
  else if (marking && !kind.isLine && !kind.typed) {
    const cells = [from, cursor].map((at) => placeAt(at, [kind])).filter(isOpen);
    act(() =>
      put(cells.map((cell) => [cell, valueOf(cells[0]) ?? following(cells[0], isOn("empty"))])),
    );
  } else show();
  bringIntoView(".cursor");
}

function speak() {
  const place = placeAt(cursor);
  const [row, column] = cursor.map((at) => at / 2 + 1);
  const mark =
    place &&
    (valueOf(place) === null
      ? notesOf(place).join(" or ") || "undecided"
      : `${place.kind.name} ${valueOf(place)}`);
  const clue = game.clues[cursor] && `clue ${game.clues[cursor]}`;
  $("spoken").textContent = [`row ${row}, column ${column}`, clue, mark].filter(Boolean).join(", ");
}

function toggle(id) {
  typing = null;
  $(id).setAttribute("aria-pressed", !isOn(id));
  board.classList.toggle("drawn-on", !isOn("move") && kinds.some((kind) => !kind.typed));
}

const ACTIONS = {
  undo: () => act(() => travel(past, future)),
  redo: () => act(() => travel(future, past)),
  erase: () => act(() => put([[placeAt(cursor), null]])),
  clear: () =>
    act(
      () =>
        move([...marks.keys()].filter((name) => name !== "wrong").map((name) => [name, null])) &&
        "Cleared. Undo brings your marks back.",
    ),
  check() {
    act(check);
    bringIntoView(".wrong");
  },
  hint() {
    act(() => void (hint = nextHint()));
    bringIntoView(".subject, .wrong");
  },
  apply() {
    const { changes } = hint;
    act(() => void move(changes));
  },
  empty: () => toggle("empty"),
  notes: () => toggle("notes"),
  move: () => toggle("move"),
};
for (const digit of "0123456789") ACTIONS[`digit${digit}`] = () => type(digit);
kinds.forEach((kind, number) => (ACTIONS[`kind${number}`] = () => act(() => void (chosen = kind))));

function press(id) {
  if ($(id) && $(id).getAttribute("aria-disabled") !== "true") ACTIONS[id]();
}

for (const id of Object.keys(ACTIONS)) {
  onClick(id, (event) => {
    press(id);
    if (event.detail) board.focus({ preventScroll: true }); // or Space would press it again
  });
}

function actionFor({ key, shiftKey, ctrlKey, metaKey, altKey, target }) {
  const letter = key.toLowerCase();
  if (altKey) return null;
  if (ctrlKey || metaKey)
    return { z: () => press(shiftKey ? "redo" : "undo"), y: () => press("redo") }[letter];
  const button = { c: "check", h: "hint", a: "apply", n: "notes" }[letter];
  if (button) return () => press(button);
  if (target.matches("button") && [" ", "Enter"].includes(key)) return null;
  let action = null;
  if (key in KEYS) action = () => arrow(KEYS[key], shiftKey);
  else if (/^[0-9]$/.test(key)) action = () => type(key);
  else if (["Backspace", "Delete"].includes(key)) action = ACTIONS.erase;
  else if ([" ", "enter", "x"].includes(letter)) {
    action = () => {
      typing = null;
      click(placeAt(cursor), letter === "x" || isOn("empty"));
    };
  }
  return (
    action &&
    (() => {
      byKeys = true;
      board.focus({ preventScroll: true });
      action();
      speak();
    })
  );
}

addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

// A finger draws on the board, so one that is too large for the window needs a way to be moved.
new ResizeObserver(() => {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = $("scroller");
  const scrolls = scrollWidth > clientWidth + 1 || scrollHeight > clientHeight + 1;
  $("move").hidden = !(
    isOn("move") ||
    (scrolls && navigator.maxTouchPoints && board.matches(".drawn-on"))
  );
}).observe($("scroller"));

board.classList.toggle(
  "drawn-on",
  kinds.some((kind) => !kind.typed),
);
onChangeElsewhere(act);
act();
