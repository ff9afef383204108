// For the algorithms that have no tree: the conflicts, or the frontier's size, step by step.

function drawChart(svg, run, width, height, jump) {
  run.series ??= range(run.length + 1).filter((at) => run.eventAt(at).level !== undefined);
  const { series } = run,
    level = (at) => run.eventAt(at).level;
  const highest = series.reduce((most, at) => Math.max(most, level(at)), 4);
  const left = 16 + 9 * number(highest).length,
    top = 28,
    bottom = height - 44;
  const pitch = (width - left - 14) / Math.max(1, series.length);
  const x = (place) => left + (place + 0.5) * pitch,
    y = (value) => bottom - (value / highest) * (bottom - top);

  for (const tick of ticks(highest)) {
    line(svg, tick ? "thin" : "dark", left, y(tick), width - 14, y(tick));
    text(svg, "right soft", left - 8, y(tick), 14, number(tick));
  }
  const bars = run.history === "frontier",
    first = bars ? 1 : 0;
  for (const tick of ticks(series.length - 1 + first)) {
    if (tick >= first) text(svg, "soft", x(tick - first), bottom + 14, 14, number(tick));
  }
  text(svg, "soft", (left + width) / 2, bottom + 33, 14, bars ? "variables assigned" : "moves");

  const past = series.filter((at) => at <= run.at),
    last = past.length - 1,
    now = level(past[last]);
  const stride = Math.ceil(series.length / 1500); // no more points than can be seen
  const points = (count) =>
    range(count)
      .filter((place) => place % stride === 0 || place === count - 1)
      .map((place) => [x(place), y(level(series[place]))]);
  if (bars) {
    series.forEach((at, place) => {
      const style = at > run.at ? "box ghost" : place === last ? "solid chosen" : "solid faint";
      box(svg, style, x(place) - pitch * 0.42, y(level(at)), pitch * 0.84, bottom - y(level(at)));
    });
  } else {
    shape(svg, "polyline", "line ghost", { points: points(series.length) });
    shape(svg, "polyline", "line chosen", {
      points: points(past.length),
      "stroke-linejoin": "round",
    });
    if (past.length) circle(svg, "box focus", x(last), y(now), 6);
  }
  if (past.length) text(svg, "chosen", x(last), y(now) - 17, 17, number(now));

  const target = box(svg, "jump", left, 0, width - left - 14, height);
  target.setAttribute("fill", "transparent");
  target.addEventListener("click", (click) => {
    const { x: start, width: span } = target.getBoundingClientRect();
    jump(series[Math.floor(((click.clientX - start) / span) * series.length)] ?? run.length);
  });
  return { bottom: height };
}

// Round numbers from 0 up to `highest`.
function ticks(highest) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, highest / 5)));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => highest / each <= 6);
  return range(Math.max(0, Math.floor(highest / step)) + 1).map((place) => place * step);
}
