// Plays a word search. Each square is a button.
const found = new Saved(), revealed = new Saved("-revealed");
const picture = $("board").querySelector("svg");
let anchor = null; // the first end of a word, chosen by a click or a key
let dragged = null; // the square in which the pointer went down

function showProgress() {
  const size = picture.viewBox.baseVal.width / game.width, numbers = found.read(), shown = revealed.read();
  for (const line of document.querySelectorAll(".found")) line.remove();
  game.entries.forEach(({ cells }, number) => {
    lineOf(number).classList.toggle("done", numbers.includes(number));
    if (!numbers.includes(number)) return;
    const line = document.createElementNS(picture.namespaceURI, "polyline");
    const ends = [cells[0], cells.at(-1)].map(([row, col]) => [across(col), row]);
    line.setAttribute("points", ends.flat().map((place) => (place + 0.5) * size).join(" "));
    line.setAttribute("stroke-width", 0.74 * size);
    line.setAttribute("class", shown.includes(number) ? "found revealed" : "found");
    picture.querySelector("text").before(line);
  });
  const total = game.entries.length, help = shown.length ? `, ${shown.length} revealed` : "";
  if (numbers.length === total) reportFinished("All found", shown.length, total, "word");
  else report(`${numbers.length - shown.length} of ${total} found${help}`);
}

// Mark the word that runs between two squares, either way round, and say whether there is one.
function claim(first, last) {
  const number = game.entries.findIndex(({ cells }) => {
    const head = at(...cells[0]), tail = at(...cells.at(-1));
    return (head === first && tail === last) || (head === last && tail === first);
  });
  if (number >= 0) found.toggle(number, true);
  showProgress();
  return number >= 0;
}

function hold(square) {
  anchor?.classList.remove("anchor");
  anchor = square;
  anchor?.classList.add("anchor");
  light([]);
}

// A square that ends no word may begin one, so a stray click costs nothing.
function choose(square) {
  hold(claim(anchor ?? square, square) || square === anchor ? null : square);
}

function lightLine(first, last) {
  if (!first) return light([]);
  const down = last.row - first.row, right = last.col - first.col;
  const straight = !down || !right || Math.abs(down) === Math.abs(right);
  const length = 1 + (straight ? Math.max(Math.abs(down), Math.abs(right)) : 0);
  light(Array.from({ length }, (_, n) => at(first.row + n * Math.sign(down), first.col + n * Math.sign(right))));
}

// The square nearest the pointer, which may be in a corner of it or past the edge of the grid.
function under(event) {
  const box = $("board").getBoundingClientRect();
  const place = (share, count) => Math.min(count - 1, Math.max(0, Math.floor(share * count)));
  const col = place((event.clientX - box.left) / box.width, game.width);
  return at(place((event.clientY - box.top) / box.height, game.height), across(col));
}

game.grid.forEach((letters, row) => letters.forEach((letter, col) => {
  const square = addControl("button", row, col);
  square.ariaLabel = `${letter}, row ${row + 1}, column ${col + 1}`;
  square.tabIndex = row || col ? -1 : 0;
  square.addEventListener("click", (event) => event.detail || choose(square)); // by keyboard
  square.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    neighbour(square, event.key).focus();
    lightLine(anchor, document.activeElement);
  });
}));

$("board").addEventListener("pointerdown", (event) => {
  if (event.button) return;
  dragged = under(event);
  $("board").setPointerCapture(event.pointerId);
});
$("board").addEventListener("pointermove", (event) => lightLine(dragged ?? anchor, under(event)));
// Or the browser takes a quick stroke for a fling, and spends the next tap on stopping that.
$("board").addEventListener("touchmove", (event) => {
  if (event.cancelable && event.touches.length < 2 && !$("board").matches(".scrolls")) event.preventDefault();
}, { passive: false });
$("board").addEventListener("pointerup", (event) => {
  const first = dragged, last = under(event);
  dragged = null;
  if (first === last) choose(last);
  else if (first) {
    if (!claim(first, last) && anchor) claim(anchor, last); // a second tap that slid a little
    hold(null);
  }
});
$("board").addEventListener("pointercancel", () => {
  dragged = null;
  light([]);
});

// A finger that drags cannot also scroll, so where the grid is too big it scrolls, and taps choose.
function fit() {
  const { scrollWidth, clientWidth } = $("scroller");
  const scrolls = scrollWidth > clientWidth + 1 || $("board").offsetHeight > innerHeight - $("bar").offsetHeight;
  $("board").classList.toggle("scrolls", scrolls);
  const byTaps = scrolls && matchMedia("(pointer: coarse)").matches;
  $("current").textContent = byTaps
    ? "Tap a word's first letter and then its last. Drag to move the grid."
    : "Drag across a word, or choose its first letter and then its last.";
}

onClick("reveal-word", () => {
  const numbers = found.read(), number = game.entries.findIndex((_, each) => !numbers.includes(each));
  if (number >= 0) for (const list of [revealed, found]) list.toggle(number, true);
  showProgress();
});
onClick("start-again", () => {
  if (!confirm("Clear the grid?")) return;
  for (const list of [revealed, found]) list.write([]);
  hold(null);
  showProgress();
});
addEventListener("resize", fit);
onChangeElsewhere(showProgress);
fit();
showProgress();
