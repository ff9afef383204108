// Plays a crossword. Each square is an input, which shows its `letter`.
const saved = { letters: new Saved(), marks: new Saved("-marks"), ticks: new Saved("-ticks") };
const squares = game.cells.map(({ row, col, answer, given }) =>
  Object.assign(addControl("input", row, col), {
    answer, given, letter: given ?? "", entries: [],
    autocomplete: "off", spellcheck: false, autocapitalize: "characters",
  }));
const open = squares.filter((square) => !square.given);
const wordsToFit = [...document.querySelectorAll("li:not([data-entry])")];
const isEmpty = (square) => !square.letter;
const isRight = (square) => square.letter === square.answer;

let entry, current, typing;
let aimed = false; // the solver put the cursor here, so a click on its square turns the corner
let several = false; // what is typed goes in one square
let mayFocus = parent === window; // a page in a frame does not take the focus as it loads
let composed = null; // the text that the keyboard is still composing

// Progress

function load() {
  const letters = saved.letters.read(), marks = saved.marks.read();
  open.forEach((square, n) => Object.assign(square, { letter: letters[n] ?? "", mark: marks[n] ?? "" }));
}

// Every change to the grid goes through here. A mark is "wrong", "revealed" or "".
function change(action) {
  load();
  action();
  saved.letters.write(open.map((square) => square.letter));
  saved.marks.write(open.map((square) => square.mark));
  showProgress();
}

function write(square, letter, mark = "") {
  const fixed = square.given || square.mark === "revealed";
  if (!fixed && square.letter !== letter) Object.assign(square, { letter, mark });
}

function showLetter(element, letter) {
  if (element.value !== letter) element.value = letter;
  element.style.setProperty("--squeeze", Math.max(1, letter.length > 1 && graphemes(letter).length * 0.6));
}

function showProgress() {
  for (const square of squares) {
    if (square !== current || composed === null) showLetter(square, square.letter);
    for (const mark of ["wrong", "revealed"]) square.classList.toggle(mark, square.mark === mark);
  }
  for (const each of game.entries) each.line?.classList.toggle("done", !each.squares.some(isEmpty));
  const ticks = saved.ticks.read();
  wordsToFit.forEach((line, n) => line.classList.toggle("done", ticks.includes(n)));
  const marked = (mark) => open.filter((square) => square.mark === mark).length, wrong = marked("wrong");
  if (wrong) report(`${counted(wrong, "letter")} ${wrong > 1 ? "are" : "is"} wrong.`);
  else if (open.some(isEmpty)) report("");
  else if (open.every(isRight)) reportFinished("Solved", marked("revealed"), open.length, "letter");
  else report($("check") ? "The grid is full, but something is not right." : "The grid is full.");
}

// The cursor

function moveTo(square, scroll = true) {
  current = square;
  for (const each of squares) each.tabIndex = each === square ? 0 : -1;
  document.querySelector(".cursor")?.classList.remove("cursor");
  square.classList.add("cursor");
  if (!mayFocus) return;
  square.focus({ preventScroll: true });
  square.select();
  if (scroll) square.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// Light an entry, and start typing in it: at a square, or with none wherever the letters fit.
function select(next, square = null, scroll = true) {
  finishComposing();
  [entry, aimed, several] = [next, true, false];
  typing = new Typing(entry?.squares ?? [square], square);
  light([...typing.squares, entry?.line, entry?.button]);
  $("current").textContent = entry ? `${entry.name}: ${entry.clue}` : "";
  $("current").dir = entry?.leftward ? "rtl" : "ltr";
  const lists = $("lists");
  if (entry?.line) lists.scrollTop = entry.line.offsetTop - lists.offsetTop - lists.clientHeight / 2;
  moveTo(typing.layOut().next, scroll);
}

function go(square, direction = entry?.direction, scroll = true) {
  select(square.entries.find((each) => each.direction === direction) ?? square.entries[0], square, scroll);
}

const crossing = () => (entry?.direction === "across" ? "down" : "across");
const beside = (step) => typing.squares[typing.squares.indexOf(current) + step] ?? current;

// After the grid has changed under the cursor, what was typed so far is no guide to the next key.
function restartTyping() {
  select(entry, typing.text ? current : typing.start, false);
}

// Typing

function retype(text) {
  const earlier = typing.layOut().placed, { placed, next } = typing.layOut(text);
  typing.text = text;
  change(() => {
    for (const square of new Set([...earlier.keys(), ...placed.keys()])) {
      write(square, placed.get(square) ?? typing.before.get(square));
    }
  });
  moveTo(next);
}

function type(text) {
  if (!aimed && open.every(isRight)) return showProgress(); // a stray key spoils no finished grid
  if (several) {
    typing.text += text;
    return change(() => write(current, spelled(typing.text)));
  }
  const longer = spelled(typing.text + text);
  const surplus = lettersFor(typing.squares, longer).length > typing.squares.length;
  retype(surplus && typing.layOut().placed.size === typing.squares.length ? typing.text : longer);
}

function erase(backwards) {
  if (backwards && typing.text && !several) {
    const letters = lettersFor(typing.squares, typing.text);
    return retype(letters.slice(0, typing.layOut().placed.size - 1).join(""));
  }
  const square = backwards && (current.given || !current.letter) ? beside(-1) : current;
  change(() => write(square, ""));
  go(square);
}

// An input cannot be changed while a word is composed in it, so the word is shown over the grid.
function compose(text) {
  composed = text;
  for (const draft of document.querySelectorAll(".draft")) draft.remove();
  current.classList.toggle("composing", text !== null);
  if (text === null) return;
  const whole = spelled(typing.text + text);
  for (const [square, letter] of several ? [[current, whole]] : typing.layOut(whole).placed) {
    showLetter(overlay("output", "cell draft", square.row, square.col), letter);
  }
}

function finishComposing(text = composed) {
  if (composed === null) return;
  compose(null);
  type(text);
}

function pressed(event) {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key, next = game.entries[game.entries.indexOf(entry) + (event.shiftKey ? -1 : 1)];
  const midPhrase = entry?.spaced && typing.text && !typing.layOut().placed.has(typing.squares.at(-1));
  if (key in KEYS) go(neighbour(current, key), KEYS[key][0] ? "down" : "across");
  else if (key === "Enter" && several) go(beside(1));
  else if ((key === "Tab" || key === "Enter") && next) select(next);
  else if (key === " " && !midPhrase) go(current, crossing());
  else if (key === "Escape") current.blur();
  else if (key === "Backspace" || key === "Delete") erase(key === "Backspace");
  else return;
  event.preventDefault();
}

function edited({ inputType, data, isComposing }) {
  if (isComposing || /Composition/.test(inputType)) return;
  if (inputType.startsWith("delete")) erase(inputType.endsWith("Backward"));
  else if (inputType.startsWith("insert")) type(data ?? current.value);
  else showProgress(); // the browser's own undo knows nothing of the grid
}

// The controls

// A press on it leaves the focus in the grid, so that a phone's keyboard stays as it is.
function keepFocus(element) {
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    finishComposing();
  });
}

for (const square of squares) {
  square.classList.toggle("given", Boolean(square.given));
  square.addEventListener("mousedown", (event) => {
    event.preventDefault();
    go(square, square === current && aimed ? crossing() : entry?.direction, false);
  });
  square.addEventListener("keydown", pressed);
  square.addEventListener("input", edited);
  square.addEventListener("compositionupdate", ({ data }) => compose(data));
  square.addEventListener("compositionend", ({ data }) => finishComposing(data));
}

game.entries.forEach((each, number) => {
  each.squares = each.cells.map((cell) => at(...cell));
  each.squares.forEach((square, place) => {
    square.entries.push(each);
    square.ariaLabel = `${square.ariaLabel ?? ""} ${each.name}, letter ${place + 1}: ${each.clue}.`;
  });
  each.line = lineOf(number);
  each.line?.addEventListener("click", () => select(each));
  if (each.box) {
    const [row, col, height] = each.box;
    each.button = Object.assign(overlay("button", "clue", row, col), { tabIndex: -1, ariaLabel: each.clue });
    each.button.style.height = `${(100 * height) / game.height}%`;
    each.button.addEventListener("click", () => select(each));
    keepFocus(each.button);
  }
});

wordsToFit.forEach((line, n) => line.addEventListener("click", () => {
  saved.ticks.toggle(n, !line.classList.contains("done"));
  showProgress();
}));

// A letter goes in the lit word wherever the focus is.
addEventListener("keydown", (event) => {
  if (squares.includes(event.target) || event.ctrlKey || event.metaKey) return;
  if (!/^(\S|Dead|Process|Backspace)$/u.test(event.key)) return;
  moveTo(current);
  pressed(event);
});

function onButton(id, action) {
  if (!$(id)) return;
  keepFocus($(id));
  onClick(id, () => {
    action();
    aimed = false;
  });
}

function reveal(chosen) {
  change(() => chosen.forEach((square) => write(square, square.answer, "revealed")));
  if (entry?.squares.some(isEmpty)) select(entry, null, false);
  else restartTyping();
}

onButton("reveal-letter", () => reveal([current]));
onButton("reveal-word", () => reveal(typing.squares));
onButton("several-letters", () => {
  go(current);
  several = true;
});
onButton("check", () => {
  change(() => {
    for (const square of open) if (square.letter && !isRight(square)) square.mark = "wrong";
  });
  if (!$("status").textContent) report("No mistakes so far.");
  // Once the cursor has run to the end, the next word typed is a new try at the entry.
  if (entry && typing.layOut().placed.has(current)) select(entry, null, false);
});
onButton("start-again", () => {
  if (!confirm("Clear the grid?")) return;
  saved.ticks.write([]);
  change(() => open.forEach((square) => Object.assign(square, { letter: "", mark: "" })));
  start();
});

function start() {
  load();
  showProgress();
  const first = game.entries.find((each) => each.squares.some(isEmpty)) ?? game.entries[0];
  if (squares.length) select(first, first ? null : squares[0], false);
  aimed = false;
}

onChangeElsewhere(() => {
  if (!aimed && !typing.text) return start();
  load();
  showProgress();
  restartTyping();
});
start();
mayFocus = true;
