// The constraint graph: a card for each variable, with its values, and a square for each relation
// on more than two.

function drawGraph(svg, run) {
  const scale = ({ size }) => Math.min(svg.clientWidth / size[0], svg.clientHeight / size[1]);
  const [wide, narrow] = run.graphs,
    graph = scale(wide) < 0.8 && scale(narrow) > 1.15 * scale(wide) ? narrow : wide;
  const { cards, hubs, edges, size } = graph,
    event = run.event;
  frame(svg, 0, 0, ...size);
  for (const [a, b] of edges) {
    const own = [a, b].includes(event.variable),
      style = firstOf({ dark: own, thin: edges.length > 4 * cards.length });
    shape(svg, "polyline", `line edge ${style}`, { points: way(graph, a, b) });
  }
  // The current edges pass over the cards that have no part in them, and under the rest.
  cards.forEach((card, x) => run.role(x) || drawCard(svg, run, card, x));
  drawCurrentEdges(svg, run, graph);
  for (const hub of hubs) {
    const group = shape(svg, "g", "");
    const style = event.relation === hub.relation ? "box focus" : "box given";
    box(group, style, hub.x - hub.width / 2, hub.y - hub.height / 2, hub.width, hub.height);
    text(group, "soft", hub.x, hub.y, 14, run.relations[hub.relation], 16);
    tooltip(group, run.relations[hub.relation]);
  }
  cards.forEach((card, x) => run.role(x) && drawCard(svg, run, card, x));
}

// The points of the edge from one card or hub to another.
function way({ cards, hubs, bends }, a, b) {
  const middle = (place) => {
    const { x, y } = cards[place] ?? hubs[place - cards.length];
    return [x, y];
  };
  return [middle(a), ...(bends[[a, b]] ?? bends[[b, a]]?.slice().reverse() ?? []), middle(b)];
}

function drawCurrentEdges(svg, run, graph) {
  const { cards, hubs } = graph,
    { variable, others, conflicted, relation } = run.event;
  if (relation === undefined) return;
  const number = hubs.findIndex((each) => each.relation === relation),
    hub = number < 0 ? undefined : cards.length + number;
  const stroke = (style, points) => shape(svg, "polyline", `line ${style}`, { points });
  if (conflicted) {
    for (const y of conflicted) stroke("broken", way(graph, hub ?? conflicted[0], y));
    return;
  }
  if (hub) stroke("focus", way(graph, variable, hub));
  for (const y of others ?? []) {
    const points = way(graph, hub ?? variable, y).slice(0, -1);
    stroke("focus", points);
    arrow(svg, "focus", ...points.at(-1), ...rim(cards[y], ...points.at(-1)));
  }
}

// Where the line from a point to the middle of a card meets its edge.
function rim(card, x, y) {
  const dx = x - card.x,
    dy = y - card.y;
  const part = Math.min((card.width / 2 + 3) / Math.abs(dx), (card.height / 2 + 3) / Math.abs(dy));
  return [card.x + dx * part, card.y + dy * part];
}

function drawCard(svg, run, card, x) {
  const group = shape(svg, "g", "card"),
    name = run.variables[x].name,
    left = run.remaining(x).map((value) => run.values(x)[value]);
  const top = card.y - card.height / 2,
    chosen = run.assigned(x) !== NONE,
    style = `box ${firstOf({ chosen })} ${run.role(x)}`;
  box(group, style, card.x - card.width / 2, top, card.width, card.height, 9);
  text(group, "strong", card.x, top + 17, 19, name, 18);
  tooltip(group, `${name}: ${left.slice(0, 50).join(", ")}`);
  if (card.columns) return drawValues(group, run, card, x, top + 46);
  const words = left.length === 1 ? left[0] : `${number(left.length)} left`; // too many to list
  text(group, firstOf({ leaving: run.leaving(x).length, chosen }), card.x, top + 45, 17, words, 16);
}

function drawValues(group, run, card, x, top) {
  const remaining = run.remaining(x);
  run.values(x).forEach((label, value) => {
    const left = card.x + ((value % card.columns) - card.columns / 2) * card.chip,
      middle = left + card.chip / 2,
      y = top + Math.floor(value / card.columns) * 28;
    const leaving = run.leaving(x).includes(value),
      reversed = value === run.assigned(x);
    let style = firstOf({ leaving, reversed, faint: !remaining.includes(value) });
    const chip = { "": "plain", leaving: "leaving", reversed: "filled" }[style];
    const tile = chip && box(group, `box ${chip}`, left + 1.5, y - 12.5, card.chip - 3, 25, 5);
    if (Object.hasOwn(run.swatches, label) && style !== "faint") {
      const [colour, ink] = run.swatches[label];
      if (style === "reversed") {
        Object.assign(tile.style, { fill: colour, stroke: "var(--ink)" });
        if (ink !== "white") style = "strong";
      } else box(group, "", left + 5, y + 8.5, card.chip - 10, 4, 2).style.fill = colour;
    }
    text(group, style, middle, y - 1, 16, card.initials ? label[0] : label, 12);
    if (!run.has(x, value))
      strike(group, leaving ? "leaving" : "thin", middle, y, card.chip / 2 - 4, 7);
  });
}
