// AC-3's queue: the arc being revised, then as many of those waiting as there is room for.

function drawQueue(heading, list, run) {
  const { labels, line, moments } = run.queue;
  const [head, known, waiting, added] = moments[run.at] || [0, 0, 0, 0];
  heading.textContent = moments[run.at] ? queueNews(run, waiting, added) : "Arc queue: not in use";
  list.replaceChildren();
  if (run.event.kind === "revise") html(list, "li", "now", labels[run.event.arc]);
  const arcs = range(known).map((place) =>
    html(list, "li", place >= waiting - added ? "new" : "", labels[line[head + place]]),
  );
  const overflows = () => list.scrollHeight > list.clientHeight;
  if (waiting === known && !overflows()) return;
  const more = html(list, "li", "more");
  const count = () => (more.textContent = `and ${number(waiting - arcs.length)} more`);
  for (count(); arcs.length && overflows(); count()) arcs.pop().remove();
}

function queueNews(run, waiting, added) {
  if (run.event.outcome === "dead end")
    return waiting ? `Stopped with ${counted(waiting, "arc")} waiting` : "Stopped at the last arc";
  if (!waiting) return "Arc queue: empty";
  return `Arc queue: ${number(waiting)} waiting${added ? `, ${number(added)} just added` : ""}`;
}
