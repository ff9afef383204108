// Drawing the marks as the genre does, and pointing things out over them.
const HALF = game.unit / 2;
const WAYS = { n: [-2, 0], s: [2, 0], e: [0, 2], w: [0, -2] };
const pixels = ([r, c]) => [(c + 1) * HALF, (r + 1) * HALF];
const plus = ([r, c], [down, across], times = 1) => [r + times * down, c + times * across];

function moved(svg, from, to) {
  return svg
    ? `<g transform="translate(${(to[1] - from[1]) * HALF} ${(to[0] - from[0]) * HALF})">${svg}</g>`
    : "";
}

function notesAsSvg(place, notes) {
  const [x, y] = pixels(place.middle);
  const rows =
    notes.length > 9
      ? [[`${notes[0]}…${notes.at(-1)}`]]
      : [0, 3, 6].map((n) => notes.slice(n, n + 3)).filter((row) => row.length);
  const size = notes.at(-1) > 9 ? 8.5 : 11;
  const top =
    y +
    0.35 * size -
    (size * (rows.length - 1)) / 2 +
    (game.clues[place.middle] && rows.length > 2 ? 3 : 0);
  return rows
    .map(
      (row, n) =>
        `<text class="note" x="${x}" y="${top + n * size}" font-size="${size}">${row.join(" ")}</text>`,
    )
    .join("");
}

// What goes beneath the grid's lines, and what goes over them. `value` gives any place's value.
function layersOf(place, value, notes) {
  const own = value(place);
  if (own === null) return ["", notesAsSvg(place, notes)];
  const {
    kind,
    ends: [start],
  } = place;
  const look = kind.looks[place.look];
  const beside = (way) => kind.at.get(`${plus(start, WAYS[way])}`);
  const ways = look.between
    ? Object.keys(WAYS).filter((way) => beside(way) && value(beside(way)) !== null)
    : [];
  const alike = ways.filter((way) => value(beside(way)) === own);
  const sides = ways.filter((way) => !alike.includes(way)).map((way) => look.between[way] ?? "");
  const drawn = look.values[own + alike.join("")] ?? look.values[own];
  if (drawn) return [drawn[0], drawn[1] + sides.join("")].map((svg) => moved(svg, look.at, start));
  const [x, y] = pixels(place.middle);
  const corner = game.clues[place.middle] === undefined ? 0 : 13; // so that a clue does not hide it
  const dot = `<circle class="blank" cx="${x + corner}" cy="${y + corner}" r="2.5"/>`;
  return ["", place.isLine ? `<path class="blank" d="M${x - 3},${y - 3}l6,6m0,-6l-6,6"/>` : dot];
}

function frameRound(position, name, side = 2) {
  const [x, y] = pixels(position);
  const half = (side * HALF) / 2;
  return `<rect class="${name}" x="${x - half}" y="${y - half}" width="${2 * half}" height="${2 * half}" rx="${side < 2 ? 4 : 0}"/>`;
}

function pointerAt(place, name) {
  return place.isLine
    ? `<path class="${name}" d="M${place.ends.map(pixels).join(" ")}"/>`
    : frameRound(place.middle, name, 1.7);
}

// `draft` has the marks of a drag that is under way, and `hint` is the one on show, if any.
function paint(draft, hint, cursor) {
  const value = (place) => (draft.has(place) ? draft.get(place) : valueOf(place));
  const layers = open.map((place) => layersOf(place, value, notesOf(place)));
  for (const [place, left] of hint?.assumed ?? []) {
    const ghost = layersOf(
      place,
      (each) => (each === place && left.length === 1 ? left[0] : null),
      left,
    );
    layers.push(ghost.map((svg) => `<g class="assumed">${svg}</g>`));
  }
  $("fills").innerHTML = layers.map((each) => each[0]).join("");
  $("marks").innerHTML = layers.map((each) => each[1]).join("");
  const wrong = new Set(listed("wrong"));
  $("pointers").innerHTML = [
    ...(hint?.lit ?? []).map(([r, c]) => frameRound([2 * r, 2 * c], "lit")),
    ...(hint?.subjects ?? []).map((item) =>
      item[0].isLine && !isDrawn(item)
        ? frameRound(item[0].middle, "subject", 0.7)
        : pointerAt(item[0], "subject"),
    ),
    ...open.filter((place) => wrong.has(place.name)).map((place) => pointerAt(place, "wrong")),
    cursor ? frameRound(cursor.at, "cursor", cursor.side) : "",
  ].join("");
}
