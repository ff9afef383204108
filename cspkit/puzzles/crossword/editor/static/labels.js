// Boxes for the fixed words on a sheet, so that it can be printed in any language.

import { element } from "./dom.js";

const ENGLISH = ["Name", "Date", "Across", "Down", "answers", "letters"];

export function labelFields(container) {
  const field = (word) => element("input", { name: word.toLowerCase(), placeholder: word, ariaLabel: word, dir: "auto" });
  const fields = ENGLISH.map(field);
  container.append(element("summary", {}, "Labels in another language"), element("div", {}, ...fields));
  return fields;
}
