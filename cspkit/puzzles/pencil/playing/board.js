// The places, the marks that the solver has put on them, and the history of those.
// A mark is a value, or a list of the values that are noted as possible. Positions are in half cells.
const kinds = game.kinds;
const places = kinds.flatMap((kind, number) =>
  kind.places.map((place) => {
    const [[r, c], [s, d]] = place.ends;
    const middle = [(r + s) / 2, (c + d) / 2];
    if ((r === s) !== (c === d) && (s - r + d - c) % 4 === 0) middle[r === s ? 1 : 0] -= 1; // clear of any crossing
    return Object.assign(place, {
      kind,
      middle,
      name: `${number}:${place.name}`,
      isLine: r !== s || c !== d,
    });
  }),
);
const open = places.filter((place) => place.given === undefined);

// A long line, such as a bridge, lies on every position between its ends.
function positionsOf({ ends: [[r, c], [s, d]], middle, isLine }) {
  if (!isLine || (r !== s && c !== d)) return [middle];
  return Array.from({ length: s - r + d - c - 1 }, (_, n) =>
    r === s ? [r, c + n + 1] : [r + n + 1, c],
  );
}

for (const kind of kinds) {
  kind.isLine = kind.places.some((place) => place.isLine);
  kind.at = new Map(
    kind.places.flatMap((place) => positionsOf(place).map((at) => [`${at}`, place])),
  );
}

// Under each place's name is its mark. Under "wrong" are the names that Check has pointed out, and
// under "hints" the hints that have been seen.
const progress = new Saved();
const past = new Saved("-undo");
const future = new Saved("-redo");
const LONGEST_HISTORY = 200; // all puzzles share a few megabytes
let marks = new Map();

const isPair = (item) => Array.isArray(item) && item.length === 2;
const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);
const listed = (name) => (Array.isArray(marks.get(name)) ? marks.get(name) : []);
const notesOf = (place) => listed(place.name).filter(Number.isInteger);

function valueOf(place) {
  const mark = marks.get(place.name);
  return place.given ?? (place.kind.values.includes(mark) ? mark : null);
}

function load() {
  marks = new Map(progress.read().filter(isPair));
}

function remember(name, list) {
  load();
  progress.write([...marks.set(name, list)]);
}

// Make changes, each a name and its mark, and give those that would take them back.
function make(changes) {
  load();
  const real = changes.filter(isPair).filter(([name, mark]) => !same(marks.get(name), mark));
  const back = real.map(([name]) => [name, marks.get(name) ?? null]);
  for (const [name, mark] of real) mark === null ? marks.delete(name) : marks.set(name, mark);
  const changed = new Set(real.map(([name]) => name));
  marks.set(
    "wrong",
    listed("wrong").filter((name) => !changed.has(name)),
  );
  progress.write([...marks]);
  return back;
}

function record(history, changes) {
  if (changes.length) history.write([...history.read().slice(1 - LONGEST_HISTORY), changes]);
  return changes.length > 0;
}

// One move, which is undone as a whole. It says whether anything changed.
function move(changes) {
  const changed = record(past, make(changes));
  if (changed) future.write([]);
  return changed;
}

function travel(from, to) {
  const moves = from.read();
  if (Array.isArray(moves.at(-1))) record(to, make(moves.at(-1)));
  from.write(moves.slice(0, -1));
}
