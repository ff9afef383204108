// Making elements. Users' text only ever goes in as a text node, so markup in it stays text.

function html(parent, tag, style, words = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = style;
  element.textContent = words;
  return element;
}

function shape(parent, tag, style, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.setAttribute("class", style);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  return parent.appendChild(element);
}

// Words of more than `most` letters are cut short.
function text(parent, style, x, y, size, words, most) {
  const shown = most ? shortened(words, most) : words;
  shape(parent, "text", style, { x, y, "font-size": size }).textContent = shown;
}

function box(parent, style, x, y, width, height, rx = 0) {
  return shape(parent, "rect", style, { x, y, width, height, rx });
}

function circle(parent, style, cx, cy, r) {
  shape(parent, "circle", style, { cx, cy, r });
}

// The wash over a row or a slot that has a part in the event.
function highlight(parent, role, ...place) {
  box(parent, `box ${role} ${role === "support" ? "hollow" : "tint"}`, ...place);
}

function line(parent, style, x1, y1, x2, y2) {
  shape(parent, "line", `line ${style}`, { x1, y1, x2, y2 });
}

// A stroke through a point, which rises to the right.
function strike(parent, style, x, y, across, up) {
  line(parent, style, x - across, y + up, x + across, y - up);
}

function cross(parent, style, x, y, reach) {
  strike(parent, style, x, y, reach, -reach);
  strike(parent, style, x, y, reach, reach);
}

function arrow(parent, style, x1, y1, x2, y2, head = 18) {
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const back = (turn) => [x2 - head * Math.cos(angle + turn), y2 - head * Math.sin(angle + turn)];
  line(parent, style, x1, y1, ...back(0).map((end, axis) => (3 * end + [x2, y2][axis]) / 4));
  shape(parent, "polygon", `solid ${style}`, { points: [x2, y2, back(0.45), back(-0.45)] });
}

function tooltip(parent, words) {
  shape(parent, "title", "").textContent = words;
}

// Show a drawing of this size, centred, without magnifying a small one absurdly.
function frame(svg, left, top, width, height) {
  const wide = Math.max(width, 380),
    high = Math.max(height, 260);
  svg.setAttribute("viewBox", [left - (wide - width) / 2, top - (high - height) / 2, wide, high]);
}

// Of some styles, each with its condition, the first that applies.
const firstOf = (styles) => Object.keys(styles).find((style) => styles[style]) ?? "";
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const range = (count) => [...Array(count).keys()];
const longest = (texts) => texts.reduce((most, each) => Math.max(most, each.length), 1);

function shortened(words, most) {
  const letters = [...words];
  return letters.length > most ? letters.slice(0, most - 1).join("") + "…" : words;
}
