// What both kinds of page share. The grid is a picture, and each cell is a control laid over it.
const controls = new Map();
const at = (row, col) => controls.get(`${row},${col}`);
const across = (col) => (game.mirrored ? game.width - 1 - col : col);
const lineOf = (number) => document.querySelector(`li[data-entry="${number}"]`);

function overlay(tag, className, row, col) {
  const element = Object.assign(document.createElement(tag), { className, row, col });
  element.style.left = `${(100 * across(col)) / game.width}%`;
  element.style.top = `${(100 * row) / game.height}%`;
  return $("board").appendChild(element);
}

function addControl(tag, row, col) {
  controls.set(`${row},${col}`, overlay(tag, "cell", row, col));
  return at(row, col);
}

// The next control in an arrow key's direction, over any blocks.
function neighbour(control, key) {
  const [down, right] = KEYS[key];
  for (let step = 1; step < Math.max(game.width, game.height); step++) {
    const found = at(control.row + down * step, control.col + (game.mirrored ? -right : right) * step);
    if (found) return found;
  }
  return control;
}

function light(elements) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  for (const element of elements) element?.classList.add("lit");
}

// Praise is for what the solver did unaided.
function reportFinished(verdict, revealed, total, noun) {
  if (!revealed) report(`${verdict}. Well done!`, true);
  else if (revealed === total) report("All the answers are revealed.");
  else report(`Finished, with ${counted(revealed, noun)} revealed.`);
}
