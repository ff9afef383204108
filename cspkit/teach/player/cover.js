// Algorithm X: the matrix as it shrinks, and the links that dance.

const MOST_ROWS = 30;

// How the options in each state are drawn: their frame, their name and their ones.
const ROW_STYLES = {
  found: ["box found", "solved", "solid solved"],
  chosen: ["box chosen", "chosen", "solid chosen"],
  struck: ["", "leaving", "solid leaving"],
  offered: ["box support hollow", "focus", "solid focus"],
  live: ["", "strong", "solid"],
  gone: ["", "faint", "solid wash"],
};

function chosenOptions(run) {
  if (run.solved) return run.event.options;
  const chosen = [];
  for (let node = run.moment.node; node.parent; node = node.parent)
    chosen.unshift(run.eventAt(node.at).option);
  return chosen;
}

function rowState(run, option, chosen) {
  const { striking, offered } = run.event,
    item = run.hiddenBy(option);
  if (chosen.includes(option)) return run.solved ? "found" : "chosen";
  if (striking?.includes(item)) return "struck";
  const inColumn = item === NONE && run.cover.options[option].uses.includes(offered);
  if (inColumn || item === offered) return "offered";
  return run.solved || item !== NONE ? "gone" : "live";
}

// An item's part in the current event, as a style.
function itemRole({ event }, item) {
  return firstOf({ broken: event.items?.includes(item), focus: item === event.item });
}

// In a small matrix everything keeps its place, and what has gone is pale. A large one shows what
// is left or leaving, with the newest chosen option, or all of them in a cover.
function visiblePart(run, states, chosen) {
  const { items, options } = run.cover;
  if (run.inPlace) return [range(options.length), range(items.length)];
  const newest = run.solved ? chosen : chosen.slice(-1);
  const left = ["struck", "offered", "live"].flatMap((state) =>
    range(options.length).filter((option) => states[option] === state),
  );
  const kept = new Set([run.event.item, ...newest.flatMap((option) => options[option].uses)]);
  return [
    [...newest, ...left],
    range(items.length).filter((item) => !run.covered(item) || kept.has(item)),
  ];
}

function drawMatrix(svg, run) {
  const { items, options, primary } = run.cover,
    event = run.event,
    chosen = chosenOptions(run),
    states = range(options.length).map((option) => rowState(run, option, chosen));
  const [wanted, wantedColumns] = visiblePart(run, states, chosen);
  const rows = wanted.slice(0, MOST_ROWS).sort((a, b) => a - b),
    columns = wantedColumns.slice(0, 120);
  const pitch = 40,
    long = longest(items) > 3,
    top = long ? 20 + 11 * Math.min(longest(items), 12) : pitch;
  const margin = 24 + 12 * Math.min(12, longest(options.map((option) => option.name)));
  // A large matrix is magnified as it shrinks, but only so far.
  const fullWidth = Math.max(columns.length, Math.min(items.length, 16)) * pitch;
  const fullHeight = Math.max(rows.length, Math.min(options.length, 12)) * pitch;
  const footSize = Math.max(16, fullWidth / 36, fullHeight / 26);
  frame(svg, -margin, -top, fullWidth + margin + 16, fullHeight + top + 4 * footSize);
  const height = rows.length * pitch,
    width = columns.length * pitch;
  columns.forEach((item, column) => {
    const x = (column + 0.5) * pitch,
      gone = run.covered(item) && !run.solved,
      style = firstOf({ "faint struck": gone, strong: item < primary, soft: true });
    const role = event.kind === "cover" && item === event.item ? "leaving" : itemRole(run, item);
    if (role) box(svg, `box ${role}`, x - pitch / 2 + 2, -top + 3, pitch - 4, height + top - 3, 6);
    if (!long) return text(svg, style, x, -pitch / 2, 19, items[item]);
    const upright = shape(svg, "g", "", { transform: `translate(${x} -8) rotate(-90)` });
    text(upright, `left ${style}`, 0, 0, 19, items[item], 12);
  });
  if (width) line(svg, "dark", 0, 0, width, 0);
  rows.forEach((option, row) => {
    const y = (row + 0.5) * pitch,
      state = states[option],
      [outline, ink, one] = ROW_STYLES[state],
      { name, uses, colours } = options[option],
      group = shape(svg, "g", `option ${state}`);
    if (outline)
      box(group, outline, -margin + 4, y - pitch / 2 + 3, width + margin - 4, pitch - 6, 6);
    text(group, `right ${ink}`, -14, y, 19, name, 12);
    if (state === "struck") line(group, "leaving", -6, y, width, y);
    columns.forEach((item, column) => {
      const x = (column + 0.5) * pitch,
        place = uses.indexOf(item);
      if (place < 0) return circle(group, "solid faint", x, y, 2);
      box(group, one, x - 13, y - 13, 26, 26, 5);
      text(group, state === "gone" ? "faint" : "reversed", x, y, 16, colours[place] ?? "1", 2);
    });
  });
  const foot = (style, down, words) =>
    text(svg, `left ${style}`, -margin + 4, fullHeight + down * footSize, footSize, words);
  const hidden = wanted.length - rows.length,
    live = range(options.length).filter((option) => run.hiddenBy(option) === NONE),
    names = shortened(chosen.map((option) => options[option].name).join(", "), 56);
  const left =
    counted(run.solved ? chosen.length : live.length, "option") +
    (run.solved ? " in the cover" : " left");
  foot("soft", 1.2, `${left}${hidden ? `, ${number(hidden)} not shown` : ""}`);
  if (names)
    foot(run.solved ? "solved" : "chosen", 2.8, `${run.solved ? "Cover" : "Chosen"}: ${names}`);
}

// Every node keeps its place. A list's links bend around the nodes that are unhooked from it.
function drawLinks(svg, run) {
  const { items, options, primary } = run.cover,
    event = run.event;
  const across = 76,
    down = 58,
    x = (item) => item * across,
    y = (option) => (option + 1.2) * down;
  frame(svg, -across - 44, -62, (items.length + 1) * across + 30, y(options.length) + 48);
  const hooked = (option, item) => [NONE, item].includes(run.hiddenBy(option));
  const moving = (option, item) =>
    option === event.option && item !== event.item && ["hide", "unhide"].includes(event.kind);
  const change = ["hide", "cover"].includes(event.kind) ? "leaving" : "chosen";
  const link = (style, x1, y1, x2, y2, bendX, bendY) =>
    shape(svg, "path", `line ${style}`, {
      d: `M${x1} ${y1}C${x1 + bendX} ${y1 + bendY} ${x2 + bendX} ${y2 + bendY} ${x2} ${y2}`,
    });

  const header = ["cover", "uncover"].includes(event.kind) ? event.item : NaN;
  const active = [-1, ...range(primary).filter((item) => !run.covered(item)), primary];
  const end = (item) => (item === primary ? x(item) - 36 : x(item));
  line(svg, "ghost", -across, 0, end(primary), 0);
  active.slice(1).forEach((item, place) => {
    const before = active[place],
      style = before <= header && header <= item ? change : "dark";
    link(style, x(before), 0, end(item), 0, 0, item - before > 1 ? -62 : 0);
  });
  circle(svg, "solid", -across, 0, 8);
  circle(svg, "solid", end(primary), 0, 4);

  const chosen = chosenOptions(run);
  options.forEach(({ name, uses }, option) => {
    const tried = chosen.includes(option);
    if (tried && run.solved)
      box(svg, "box found", -across - 36, y(option) - 20, (items.length + 1) * across, 40, 8);
    const [first, last] = [Math.min(...uses), Math.max(...uses)],
      style = firstOf({ chosen: tried, strong: run.hiddenBy(option) === NONE, faint: true });
    line(svg, tried ? "chosen" : "", x(first), y(option), x(last), y(option));
    text(svg, style, -across, y(option), 19, name, 7);
  });
  items.forEach((name, item) => {
    const column = range(options.length).filter((option) => options[option].uses.includes(item));
    const foot = y(column.at(-1) ?? -1.2) + 32,
      out = run.covered(item);
    line(svg, "ghost", x(item), 0, x(item), foot);
    let from = 0,
      skipped = false,
      touched = false;
    for (const option of [...column, NONE]) {
      touched ||= moving(option, item);
      if (option !== NONE && !hooked(option, item)) {
        skipped = true;
        continue;
      }
      const to = option === NONE ? foot : y(option);
      link(touched ? change : out ? "" : "dark", x(item), from, x(item), to, skipped ? 50 : 0, 0);
      [from, skipped, touched] = [to, false, moving(option, item)];
    }
    circle(svg, out ? "solid faint" : "solid", x(item), foot, 4);
    for (const option of column) {
      const still = firstOf({ ghost: !hooked(option, item), "given plain": out, filled: true });
      circle(svg, `box ${moving(option, item) ? change : still}`, x(item), y(option), 12);
      if (moving(option, item) && change === "leaving") cross(svg, change, x(item), y(option), 5);
    }
    box(svg, `box ${itemRole(run, item) || firstOf({ ghost: out })}`, x(item) - 25, -17, 50, 34, 7);
    text(svg, out ? "faint" : "strong", x(item), 0, name.length > 3 ? 13 : 19, name, 6);
  });
}
