"use strict";
// What every playable page has: its puzzle's data, stored progress, and a line of status.
const $ = (id) => document.getElementById(id);
const game = JSON.parse($("game").textContent);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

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

function onClick(id, action) {
  $(id)?.addEventListener("click", action);
}

onClick("print", () => print());
