// A board that the drawing layer has drawn: see playback/layers.py for what it holds.

const LOW = 0.74; // as there
const SHAPES = {
  path(svg, runs, stroke, width, fill, dashed) {
    const d = runs.map((run) => `M${run.join(" ")}${fill ? "z" : ""}`).join("");
    const dashes = dashed ? { "stroke-dasharray": [2 * width, 3 * width] } : {};
    shape(svg, "path", "", { d, ...paint(fill, stroke, width), ...dashes });
  },
  box(svg, x, y, width, height, fill, stroke, weight, rx) {
    shape(svg, "rect", "", { x, y, width, height, rx, ...paint(fill, stroke, weight) });
  },
  text(svg, x, y, size, words, colour, align, bold) {
    const style = `${{ 0: "left", 1: "right" }[align] ?? ""} ${bold ? "strong" : ""}`;
    text(svg, style, x, y - 0.35 * size, size, words);
    svg.lastChild.style.fill = colour;
  },
};

function paint(fill, stroke, width) {
  return { fill: fill ?? "none", stroke: stroke ?? "none", "stroke-width": width };
}

function drawLayers(svg, run) {
  const { layers, spots, open, low } = run.board,
    group = shape(svg, "g", "drawn");
  frame(svg, ...run.board.box);
  const left = run.variables.map((_, x) => run.remaining(x));
  for (const [when, shapes] of layers) {
    if (!when.every(([x, value]) => left[x].length === 1 && left[x][0] === value)) continue;
    for (const [kind, ...fields] of shapes) SHAPES[kind](group, ...fields);
  }
  for (const [x, ...place] of spots) {
    const role = run.role(x) || (run.leaving(x).length ? "changed" : "");
    if (role) box(svg, `box ${role} ${role === "broken" ? "tint" : "hollow"}`, ...place, 6);
    if (!open.includes(x) || left[x].length < 2) continue;
    const side = low ? LOW : 1,
      corner = [place[0] + ((1 - side) * CELL) / 2, place[1] + (1 - side) * CELL];
    drawCell(shape(svg, "g", "pencil", { transform: `translate(${corner}) scale(${side})` }), run, x, 0, 0);
  }
}
