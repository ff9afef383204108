"use strict";
// What both kinds of page share. The grid is a picture, and each cell is a control laid over it.
const $ = (id) => document.getElementById(id);
const game = JSON.parse($("game").textContent);
const controls = new Map();
const at = (row, col) => controls.get(`${row},${col}`);
const across = (col) => (game.mirrored ? game.width - 1 - col : col);
const lineOf = (number) => document.querySelector(`li[data-entry="${number}"]`);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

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

// A list that is kept in the browser, where it allows that. Every tab that shows the puzzle shares
// it, so a change starts from what is stored and never from this tab's memory of it.
class Saved {
  constructor(suffix = "") {
    this.key = `cspkit-1-${game.id}${suffix}`;
    this.items = [];
    this.unsaved = false;
  }

  read() {
    try {
      const stored = JSON.parse(localStorage.getItem(this.key));
      if (Array.isArray(stored) && !this.unsaved) this.items = stored;
    } catch {}
    return this.items;
  }

  write(items) {
    this.items = items;
    this.unsaved = true;
    try {
      localStorage.setItem(this.key, JSON.stringify(items));
      this.unsaved = false;
    } catch {}
  }

  toggle(item, wanted) {
    const others = this.read().filter((each) => each !== item);
    this.write(wanted ? [...others, item] : others);
  }
}

function onChangeElsewhere(action) {
  addEventListener("storage", ({ key }) => key?.includes(game.id) && action());
  addEventListener("pageshow", ({ persisted }) => persisted && action());
}

function report(message, solved = false) {
  $("status").textContent = message;
  document.body.classList.toggle("solved", solved);
}

// Praise is for what the solver did unaided.
function reportFinished(verdict, revealed, total, noun) {
  if (!revealed) report(`${verdict}. Well done!`, true);
  else if (revealed === total) report("All the answers are revealed.");
  else report(`Finished, with ${counted(revealed, noun)} revealed.`);
}

function onClick(id, action) {
  $(id)?.addEventListener("click", action);
}

onClick("print", () => print());
