// A crossword. Each variable is a slot, with the words left to it listed below the grid.

const MOST_SLOTS_LISTED = 12; // with more, only those of the current event

function drawCrossword(svg, run) {
  const { slots, size, origin, numbers } = run.board,
    [rows, columns] = size;
  const width = columns * CELL,
    height = rows * CELL,
    every = slots.length <= MOST_SLOTS_LISTED;
  const listed = range(slots.length).filter((x) => every || run.role(x));
  // The list is so many ems wide, and has one line to spare for the words that are leaving.
  const ems = Math.max(31, Math.min(38, svg.clientWidth / 14)),
    wide = Math.max(width + 60, 18 * ems),
    em = wide / ems,
    lines = (every ? slots.length : 3) + 1,
    left = (width - wide) / 2;
  frame(svg, left - 4, -28, wide + 8, height + 48 + lines * em * 1.5);

  box(svg, "solid", 0, 0, width, height);
  for (const [row, column] of slots.flat()) box(svg, "box", column * CELL, row * CELL, CELL, CELL);
  const counting = (axis) => range(size[axis]).map((place) => origin[axis] + place);
  if (origin) drawAxes(svg, counting(0), counting(1));
  slots.forEach((slot, x) => outlineSlot(svg, slot, run.role(x)));
  drawLetters(svg, run);
  numbers?.forEach((label, x) => {
    const [row, column] = slots[x][0];
    text(svg, "left number", column * CELL + 7, row * CELL + 14, 15, label);
  });

  const names = range(slots.length).map((x) => slotName(run, x)),
    indent = em * (1 + 0.58 * longest(names)),
    spare = listed.find((x) => x === run.event.variable && run.leaving(x).length);
  let y = height + 16 - 0.75 * em;
  for (const x of listed.slice(0, lines - 1)) {
    const list = (values) => drawWords(svg, run, x, values, left + indent, y, wide - indent, em);
    y += 1.5 * em;
    text(svg, run.role(x) ? "left strong" : "left soft", left, y, em, names[x]);
    if (x === spare) {
      list(run.leaving(x));
      y += 1.5 * em;
    }
    list(x === spare ? run.remaining(x) : [...run.leaving(x), ...run.remaining(x)]);
  }
}

function slotName(run, x) {
  const { slots, numbers, keyed } = run.board,
    name = shortened(run.variables[x].name, 16);
  return keyed ? `${numbers[x]}${slots[x][0][0] === slots[x][1][0] ? "→" : "↓"} ${name}` : name;
}

function outlineSlot(svg, slot, role) {
  if (!role) return;
  const [top, left] = slot[0],
    [bottom, right] = slot.at(-1);
  const size = [(right - left + 1) * CELL - 6, (bottom - top + 1) * CELL - 6];
  highlight(svg, role, left * CELL + 3, top * CELL + 3, ...size, 5);
}

// A square has the letters that assigned words write in it, two if they clash, or else the one
// on which all of a slot's words agree.
function drawLetters(svg, run) {
  const squares = new Map();
  run.board.slots.forEach((slot, x) => {
    const words = run.remaining(x).map((value) => [...run.values(x)[value]]);
    slot.forEach((place, along) => {
      if (!squares.has(`${place}`)) squares.set(`${place}`, { place, written: new Set() });
      const square = squares.get(`${place}`),
        letter = words[0]?.[along];
      if (run.assigned(x) !== NONE) square.written.add(letter);
      else if (words.every((word) => word[along] === letter)) square.certain ??= letter;
    });
  });
  for (const { place, written, certain } of squares.values()) {
    const [left, top] = [place[1] * CELL, place[0] * CELL],
      middle = [left + CELL / 2, top + CELL / 2],
      letters = [...written].join("/");
    if (written.size > 1) {
      box(svg, "box broken", left, top, CELL, CELL);
      text(svg, "letter leaving", ...middle, 25, letters);
    } else if (letters || certain)
      text(svg, `letter ${letters ? "chosen" : "soft"}`, ...middle, 36, letters || certain);
  }
}

// As many as fit in the width, and a count of the rest, which is struck if they are all leaving.
function drawWords(svg, run, x, values, left, y, width, em) {
  const pitch = em * (0.7 * run.board.slots[x].length + 0.75),
    leaving = new Set(run.leaving(x));
  const fit = (room) => Math.max(1, Math.floor(room / pitch)),
    shown = values.length <= fit(width) ? values.length : fit(width - 2.5 * em);
  const kept = run.assigned(x) === NONE ? "" : "chosen";
  values.slice(0, shown).forEach((value, column) => {
    const style = leaving.has(value) ? "leaving struck" : kept;
    text(svg, `word left ${style}`, left + column * pitch, y, em, run.values(x)[value]);
  });
  const rest = values.slice(shown),
    style = rest.every((value) => leaving.has(value)) ? "leaving struck" : "soft";
  if (rest.length) text(svg, `right ${style}`, left + width, y, em, `+${number(rest.length)}`);
}
