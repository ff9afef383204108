// The steps that the player takes. A step says how many events of each run have been applied.
//
// Invariant: at every step, all the runs that have not ended are in the same round, so at the same
// node. Within a round each takes its events up to the node's result and waits there for the
// others; then each takes the rest.

const NODES = 2; // the coarsest level of detail

function timeline(runs, detail) {
  const steps = [{ round: 0, ats: runs.map(() => 0) }];
  const rounds = Math.max(...runs.map((run) => run.starts.length));
  for (let round = 0; round <= rounds; round++) {
    const halves = runs.map((run) => stopsInRound(run, round, detail));
    for (const half of [0, 1]) {
      const stops = halves.map((each) => each[half]);
      for (const place of range(Math.max(...stops.map((own) => own.length)))) {
        const before = steps.at(-1).ats,
          ats = stops.map((own, run) => own[place] ?? before[run]);
        if (ats.some((at, run) => at !== before[run])) steps.push({ round, ats });
      }
    }
  }
  return steps;
}

// Up to the result, and after it. An event's `detail` is the coarsest level that shows it.
function stopsInRound(run, round, detail) {
  if (round >= run.starts.length) return [[run.length], []];
  const [start, next = run.length + 1] = run.starts.slice(round, round + 2),
    result = run.results[round];
  if (detail === NODES) return [[result], []];
  const shown = (from, until) =>
    range(until - from)
      .map((offset) => from + offset)
      .filter((at) => at === run.length || run.eventAt(at).detail >= detail);
  return [shown(start, result + 1), shown(result + 1, next)];
}
