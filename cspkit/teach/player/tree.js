// The search tree. Nodes still to come are dotted outlines, and a click on any node goes to it.
//
// The largest subtree around the current node that fits is drawn whole. Above it, each level shows
// only the path and its siblings, whose subtrees fold into triangles. So the cost of a drawing
// does not depend on the size of the tree. When it is shown `alone`, the nodes shrink to dots if
// that is what it takes to draw it whole.

const MOST_LEVELS = 120;
const LEAST_PITCH = 3.5; // between dots

function drawTree(svg, run, width, height, jump, alone) {
  const current = run.moment.node,
    path = [];
  for (let node = current; node; node = node.parent) path.push(node);
  path.reverse();
  run.labelLength ??= Math.min(10, longest(run.records.map((event) => event.node?.[1] ?? "")));
  run.branchLength ??= longest(run.records.map((event) => event.node?.[0] ?? ""));
  const labelled = Math.max(26, 12 + 10 * run.labelLength),
    letters = Math.min(run.branchLength, width > 500 ? 22 : 14),
    gutter = 16 + 8.5 * letters;
  const share = (width - gutter) / run.root.leaves,
    asDots = alone && share < labelled + 5 && share >= LEAST_PITCH;
  const nodeWidth = asDots ? Math.min(16, 0.85 * share) : labelled,
    radius = asDots ? nodeWidth / 2 : 12;
  const fitting = Math.max(3, Math.floor((width - gutter) / (nodeWidth + 5))),
    room = asDots ? run.root.leaves : fitting;
  const whole = path.find((node) => node.leaves <= room);
  const centre = gutter + (width - gutter) / 2;
  const firstLevel = Math.max(0, current.depth - MOST_LEVELS / 2),
    places = new Map(),
    omitted = [];

  if (!firstLevel) places.set(run.root, centre);
  for (const node of path.slice(firstLevel, whole?.depth)) {
    const next = path[node.depth + 1] ?? node.children.findLast((child) => child.at <= run.at);
    const from = Math.max(
      0,
      Math.min((next?.index ?? 0) - (room >> 1), node.children.length - room),
    );
    const shown = node.children.slice(from, from + room);
    const pitch = Math.min((width - gutter - 20) / shown.length, nodeWidth + 34);
    if (from) omitted.push([gutter + 3, shown[0]]);
    if (from + room < node.children.length) omitted.push([width - 6, shown[0]]);
    shown.forEach((child, place) =>
      places.set(child, centre + (place - (shown.length - 1) / 2) * pitch),
    );
  }
  if (whole) {
    const pitch = Math.min((width - gutter) / whole.leaves, nodeWidth + 44),
      half = (whole.leaves * pitch) / 2;
    const middle = Math.max(gutter + half, Math.min(width - half, places.get(whole) ?? centre));
    const pending = [[whole, middle - half]];
    for (let [node, left] of pending) {
      for (const child of node.depth < firstLevel + MOST_LEVELS ? node.children : []) {
        if (child.depth > firstLevel) places.set(child, left + (child.leaves * pitch) / 2);
        pending.push([child, left]);
        left += child.leaves * pitch;
      }
    }
  }

  const level = Math.max(asDots ? 26 : alone ? 36 : 42, Math.min(72, (height - 48) / Math.max(1, run.height)));
  const y = (node) => 14 + (node.depth - firstLevel) * level,
    onPath = (node) => path[node.depth] === node;
  const branches = []; // each level is named after the path's variable there, or else the first's
  for (const node of [...path, ...places.keys()])
    if (node.at <= run.at) branches[node.depth] ??= node;
  for (const node of branches.slice(firstLevel + 1).filter(Boolean))
    text(svg, onPath(node) ? "left strong" : "left soft", 0, y(node), 15, node.branch, letters);
  for (const [x, sibling] of omitted) text(svg, "soft", x, y(sibling), 12, "…");
  const back = shape(svg, "g", ""),
    front = shape(svg, "g", "");
  for (const [node, x] of places) {
    const style = firstOf({ chosen: onPath(node), ghost: node.at > run.at });
    if (!places.has(node.parent)) continue;
    const from = places.get(node.parent),
      top = y(node.parent),
      bend = top + level * 0.6;
    const end = y(node) - radius + 1,
      d = `M${from} ${top}v${radius - 2}C${from} ${bend + 4} ${x} ${bend - 6} ${x} ${end}`;
    shape(onPath(node) ? front : back, "path", `line ${style}`, { d });
  }
  let bottom = 0;
  for (const [node, x] of places) {
    const group = shape(svg, "g", "jump", {
      transform: `translate(${x} ${y(node)})`,
      "data-at": node.at,
    });
    group.addEventListener("click", () => jump(node.at));
    const folded =
      node.below && !onPath(node) && !(whole && node.at > whole.at && node.at <= whole.until);
    if (asDots && node.parent) drawDot(group, run, node, radius, onPath(node));
    else drawNode(group, run, node, nodeWidth, onPath(node), folded);
    if (!asDots && node.at <= run.at && node.branch !== branches[node.depth].branch) {
      text(group, "soft", 0, -19, 10.5, node.branch, Math.floor(nodeWidth / 4));
    }
    bottom = Math.max(bottom, y(node) + 32);
  }
  const ends = endsOfJump(run, path, places);
  if (ends?.every((node) => places.has(node)) && ends[0] !== ends[1])
    drawJump(svg, ...ends.flatMap((node) => [places.get(node), y(node)]), nodeWidth / 2);
  return { bottom, above: y(current) - level, below: y(current) + 1.6 * level };
}

// Learning's jump has been made when it is told, and backjumping's is still to be made.
function endsOfJump(run, path, places) {
  const { kind, to } = run.event;
  if (kind === "backjump" && to) return [path.at(-1), path.findLast((node) => node.branch === to)];
  if (kind !== "jump") return null;
  let from = run.moments[run.at - 1].node;
  while (from && !places.has(from)) from = from.parent;
  return [from, path.at(-1)];
}

// An arrow that bows to the right, from the dead end up to where the search goes on.
function drawJump(svg, x1, y1, x2, y2, reach) {
  const out = Math.max(x1, x2) + reach + 46,
    d = `M${x1 + reach} ${y1}C${out} ${y1} ${out} ${y2} ${x2 + reach + 14} ${y2}`;
  shape(svg, "path", "line focus backjump", { d });
  arrow(svg, "focus", x2 + reach + 15, y2, x2 + reach + 1, y2, 14);
}

function drawDot(group, run, node, radius, onPath) {
  if (node.at > run.at) return circle(group, "box ghost", 0, 0, radius);
  const failed = node.failedAt <= run.at,
    solved = node.foundAt <= run.at;
  tooltip(group, `${node.branch}: ${node.label}`);
  const style = firstOf({ solved, leaving: failed, focus: node === run.moment.node, filled: onPath });
  circle(group, `box ${style}`, 0, 0, radius);
  if (failed && radius > 2.5) cross(group, "leaving", 0, radius + 7, Math.min(4, radius - 0.5));
  if (solved) shape(group, "path", "line dark", { d: `M-6 ${radius + 9}l4 5 9-10` });
}

function drawNode(group, run, node, width, onPath, folded) {
  if (!node.parent) return circle(group, "box filled", 0, 0, 7);
  if (node.at > run.at) return box(group, "box ghost", -width / 2, -12, width, 24, 12);
  const solved = node.solvedAt <= run.at,
    failed = node.failedAt <= run.at,
    found = node.foundAt <= run.at,
    focus = node === run.moment.node;
  const below = folded ? `, with ${counted(node.below, "node")} below` : "";
  tooltip(group, `${node.branch}: ${node.label}${below}`);
  const points = "0,4 13,28 -13,28";
  if (folded) shape(group, "polygon", solved ? "solid solved" : "solid faint", { points });
  const ending = { solved: found, broken: failed && focus, leaving: failed };
  const style = firstOf({ ...ending, focus, chosen: onPath });
  box(group, `box ${style}`, -width / 2, -12, width, 24, 12);
  text(group, firstOf({ reversed: ending.solved, strong: onPath }), 0, 0, 15, node.label, 10);
  if (failed) cross(group, "leaving", 0, 21, 4);
  if (found) shape(group, "path", "line dark", { d: "M-6 21l4 5 9-10" });
  if (solved && folded) shape(group, "path", "line reversed", { d: "M-4 21l3 4 5-8" });
}
