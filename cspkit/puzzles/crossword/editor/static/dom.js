// Small helpers for the page. Users' text goes in only as text nodes, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

let toastTimer;

export function toast(message, offersUndo = false) {
  const box = $("toast");
  $("toast-text").textContent = message;
  $("toast-undo").hidden = !offersUndo;
  box.hidePopover(); // shown afresh, it comes above any dialog
  box.showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.hidePopover(), (offersUndo ? 8000 : 3000) + 40 * message.length);
}

// The first click of a double click may put something else under the pointer, such as Ban in
// place of a candidate. The second click is not meant for that.
let firstClicked = null;
for (const name of ["mousedown", "click"]) {
  const guard = (event) => {
    const target = event.target.closest("button, label") ?? event.target;
    if (event.detail === 1 && name === "mousedown") firstClicked = target;
    if (event.detail < 2 || target === firstClicked || firstClicked?.localName !== "button") return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener(name, guard, { capture: true });
}
