// Clause learning: the implication graph while a conflict is analysed, and the clauses so far.

const [FACT, CAUSE] = [24, 16]; // as in playback/implication_layout.py
const SCALES = [0.72, 1.5]; // a graph that would be smaller scrolls, so that it can still be read

function drawImplications(panel, run, whole) {
  const { graph, nogood, passed, kind } = run.event,
    { facts, edges, cut, size, abridged } = run.implications[graph];
  const svg = panel.querySelector("svg"),
    view = svg.parentElement;
  const isPast = (place) => facts[place].beyond && place >= passed;
  const chips = panel.querySelector(".nogood");
  chips.replaceChildren();
  html(chips, "span", "", "Nogood:");
  for (const place of nogood) html(chips, "b", "", facts[place].fact.join(" "));

  svg.replaceChildren();
  const isCut = ([from, to]) => nogood.includes(from) && isPast(to);
  for (const edge of edges.toSorted((a, b) => isCut(a) - isCut(b))) {
    const [from, to, points] = edge,
      dashed = abridged?.[1] === to ? "abridged" : "",
      style = `${firstOf({ focus: isCut(edge), past: isPast(to), implies: true })} ${dashed}`;
    const group = shape(svg, "g", "implication", { "data-from": from, "data-to": to });
    shape(group, "polyline", `line ${style}`, { points: points.slice(0, -1) });
    arrow(group, style, ...points.at(-2), ...points.at(-1), 15);
  }
  if (kind === "learn") {
    line(svg, "cut", cut, 30, cut, size[1] - 4);
    text(svg, "chosen", Math.min(Math.max(cut, 70), size[0] - 70), 13, 20, "first-UIP cut");
  }
  facts.forEach((fact, place) => {
    const styles = { broken: place === facts.length - 1, focus: nogood.includes(place) };
    if (!fact) return;
    const group = drawFact(svg, fact, firstOf({ ...styles, leaving: isPast(place) }));
    if (kind === "learn" && place === nogood.at(-1)) drawTag(group, fact.x + 22, fact.y, "UIP", true);
  });

  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const [across, down] = [(view.offsetWidth - 2) / size[0], (view.offsetHeight - 18) / size[1]];
  const least = whole ? 0 : SCALES[0] * rem,
    fits = Math.min(across < least ? rem : across, down); // if it scrolls, at full size
  const scale = Math.max(least, Math.min(SCALES[1] * rem, fits));
  panel.querySelector(".mode").hidden = Math.min(across, down) >= SCALES[0] * rem;
  svg.setAttribute("viewBox", [0, 0, ...size]);
  [svg.style.width, svg.style.height] = size.map((length) => `${length * scale}px`);
  const { x, y, width, height } = facts[kind === "learn" ? nogood.at(-1) : passed];
  view.scrollTo(
    (x + (kind === "learn" ? width : 0)) * scale - view.clientWidth / 2,
    (y + height / 2) * scale - view.clientHeight / 2,
  );
}

// A decision has square corners, and an implied fact round ones.
function drawFact(svg, { x, y, width, height, fact, cause, level, decision }, style) {
  const group = shape(svg, "g", "fact");
  box(group, `box ${style || (decision ? "chosen" : "")}`, x, y, width, height, decision ? 0 : 14);
  let top = y + 7;
  for (const [lines, size, look] of [[fact, FACT, "strong"], [cause, CAUSE, decision ? "chosen" : ""]])
    for (const words of lines) {
      text(group, look, x + width / 2, top + 0.575 * size, size, words);
      top += 1.15 * size;
    }
  drawTag(group, x + width - 6, y, `@${level}`);
  return group;
}

function drawTag(group, x, y, words, filled) {
  const width = 12 + 10 * words.length;
  box(group, filled ? "box filled" : "box given", x - width / 2, y - 13, width, 21, 10);
  text(group, filled ? "tag reversed" : "tag strong", x, y - 3, 16, words);
}

// The clause in use, then the others from the newest back, for as many as there is room.
function drawClauses(panel, run) {
  const { clause } = run.event,
    count = Math.max(run.moment.clauses, clause ?? 0),
    list = panel.querySelector("ol");
  panel.querySelector("h2").textContent = `Learnt clauses: ${count ? number(count) : "none yet"}`;
  list.replaceChildren();
  const newest = range(Math.min(count, 12)).map((back) => count - back);
  for (const each of new Set(clause ? [clause, ...newest] : newest)) {
    const item = html(list, "li", each === clause ? "now" : "", run.clauses[each - 1]);
    item.value = each;
    if (list.scrollHeight > list.clientHeight && list.children.length > 1) return item.remove();
  }
}
