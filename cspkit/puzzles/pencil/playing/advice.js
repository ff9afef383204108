// Judging the board by the solutions that the page knows, and finding the next hint.
// A step of the walk-through has items: each is a place's number, and the values that are left for it.
places.forEach((place, number) => (place.number = number));
const steps = game.steps.map((step) => ({
  ...step,
  items: step.items
    .map(([number, left]) => [places[number], left])
    .filter(([place]) => place.given === undefined),
}));

const isDecided = (place) => valueOf(place) !== null;
const against = (solution) =>
  open.filter((place) => isDecided(place) && valueOf(place) !== solution[place.number]);
const nearest = () => game.solutions.toSorted((a, b) => against(a).length - against(b).length)[0];
const isSolved = () =>
  game.solutions.some((solution) =>
    open.every((place) => (valueOf(place) ?? place.kind.blank) === solution[place.number]),
  );

// With solutions that it does not know, only a mark that goes against a deduction is surely wrong.
function mistakes() {
  if (game.all) return against(nearest());
  const denied = steps
    .flatMap((step) => step.items)
    .filter(([place, left]) => isDecided(place) && !left.includes(valueOf(place)));
  return [...new Set(denied.map(([place]) => place))];
}

function verdict(wrong) {
  if (wrong.length && game.all && game.solutions.length > 1) {
    return `No solution has all these marks. The nearest differs in ${wrong.length}, shown in red.`;
  }
  if (wrong.length)
    return `${counted(wrong.length, "mark")} ${wrong.length > 1 ? "are" : "is"} wrong, shown in red.`;
  if (against(nearest()).length)
    return "This page cannot tell: your marks fit no solution that it knows, and there may be others.";
  return "No mistakes so far.";
}

// What the page says when it has not been asked anything.
function standing() {
  if (isSolved()) {
    const hints = listed("hints").length;
    return hints ? `Solved, with ${counted(hints, "hint")}.` : "Solved. Well done!";
  }
  if (listed("wrong").length) return verdict(listed("wrong"));
  if (game.solutions.length && open.every(isDecided))
    return game.all ? "The board is full, but not solved. Check shows why." : verdict([]);
  return (
    $("notice").textContent ||
    (progress.unsaved ? "Your marks cannot be stored here, so a reload will lose them." : "")
  );
}

function check() {
  const wrong = mistakes();
  remember(
    "wrong",
    wrong.map((place) => place.name),
  );
  return verdict(wrong);
}

const isDrawn = ([place, left]) => left.length === 1 && left[0] !== place.kind.blank;

function lacks([place, left]) {
  const notes = notesOf(place);
  return (
    !isDecided(place) &&
    (left.length === 1 || !notes.length || notes.some((value) => !left.includes(value)))
  );
}

// The first step that the board lacks. Nobody has to mark what is empty or ruled out, so the steps
// that only do that are passed over once the board has the mark that they lead to.
function nextStep() {
  const next = steps.findIndex((step) => step.items.filter(isDrawn).some(lacks));
  const last = steps
    .slice(0, next < 0 ? steps.length : next)
    .findLastIndex((step) => step.items.some(isDrawn));
  return steps.findIndex((step, number) => number > last && step.items.some(lacks));
}

// A hint has its text, the places that it is about, and the changes that apply it.
function nextHint() {
  const wrong = mistakes();
  if (wrong.length) {
    return {
      text: `${check()} Apply rubs ${wrong.length > 1 ? "them" : "it"} out.`,
      changes: wrong.map((place) => [place.name, null]),
    };
  }
  const number = nextStep();
  const step = steps[number] ?? revealed();
  if (!step) return { text: verdict([]) };
  const items = step.items.filter(lacks);
  const isLit = (place) => step.lit.some(([r, c]) => `${place.middle}` === `${[2 * r, 2 * c]}`);
  const earlier = new Map(steps.slice(0, number < 0 ? 0 : number).flatMap((each) => each.items));
  remember("hints", [...new Set([...listed("hints"), number < 0 ? items[0][0].name : number])]);
  return {
    text: step.text,
    lit: step.lit,
    subjects: items,
    assumed: [...earlier].filter(
      (item) => lacks(item) && !notesOf(item[0]).length && (item[1].length === 1 || isLit(item[0])),
    ),
    changes: items.map(([place, left]) => [place.name, left.length === 1 ? left[0] : left]),
  };
}

// Where the walk-through ends early, a mark from a solution that fits the board.
function revealed() {
  const solution = nearest();
  const item = open
    .map((place) => [place, [solution[place.number]]])
    .find((each) => isDrawn(each) && lacks(each));
  if (!item || against(solution).length) return null;
  const source = game.all && game.solutions.length === 1 ? "the solution" : "one of the solutions";
  return {
    text: `This page has no further deduction. Apply fills in the outlined place from ${source}.`,
    lit: [],
    items: [item],
  };
}
