// From the keys typed into an entry to the letters in its squares.
const segmenter = new Intl.Segmenter();
const graphemes = (text) => Array.from(segmenter.segment(text), (part) => part.segment);

// Text as this grid spells it. The rules are those of `letters.normalise`.
function spelled(text) {
  const keptIfInGrid = (sign) => (game.signs.includes(sign) ? sign : "");
  const dropped = /(?<!\p{M})[\u200c\u200d]|[^\P{C}\u200c\u200d]|[\p{P}\p{Z}`´]/gu;
  text = text.replace(dropped, keptIfInGrid).toUpperCase();
  if (game.unaccented) {
    text = text.normalize("NFD").replaceAll("И\u0306", "Й").replace(/[\u0300-\u036f]/g, "");
    text = Array.from(text, (letter) => game.unaccented[letter] ?? letter).join("");
  }
  return text.normalize("NFC");
}

// The letters of a text that is meant for these squares. Few keyboards have Œ, so OE can stand for it.
function lettersFor(squares, text) {
  for (const [ligature, pair] of Object.entries(game.ligatures)) {
    const needed = squares.some((square) => square.answer === ligature);
    if (needed || graphemes(text).length > squares.length) text = text.replaceAll(pair, ligature);
  }
  return graphemes(text);
}

// Everything typed into an entry since the cursor was put there.
//
// With R_C__T in place, solvers type "rocket", "ocket" or "oke", and the first key does not always
// tell which. So after each key the whole text is laid out afresh over the letters as they were.
class Typing {
  // `start` is the square that the solver chose; with none, they chose the whole entry.
  constructor(squares, start = null) {
    this.squares = squares;
    this.start = start;
    this.before = new Map(squares.map((square) => [square, square.letter]));
    this.ahead = squares.slice(start ? squares.indexOf(start) : 0);
    this.gaps = this.ahead.filter((square) => !square.letter);
    this.overwrites = Boolean(start?.letter) || !this.gaps.length;
    this.text = "";
  }

  // Each square that the text goes in, with its letter; and the square for the next key.
  layOut(text = this.text) {
    const letters = lettersFor(this.squares, text);
    const path = letters.length || this.overwrites ? this.pathOf(letters) : this.gaps;
    const placed = new Map(path.slice(0, letters.length).map((square, n) => [square, letters[n]]));
    return { placed, next: path[letters.length] ?? path.at(-1) };
  }

  pathOf(letters) {
    const { squares, ahead, gaps, before } = this;
    if (this.overwrites) return ahead;
    const agreement = (square, n) => (before.get(square) ? (before.get(square) === letters[n] ? 1 : -1) : 0);
    const agreements = (path) => path.slice(0, letters.length).map(agreement);
    const fits = (path) => letters.length <= path.length && !agreements(path).includes(-1);
    // In B_O_, "oo" begins the word and "ok" ends it; in _O_K, only the answer can settle "bo".
    if (gaps.length === letters.length && gaps.every((square, n) => square.answer === letters[n])) return gaps;
    const fromFirstGap = ahead.slice(ahead.indexOf(gaps[0]));
    const harmless = [ahead, fromFirstGap, gaps, this.skipping(letters), squares].find(fits);
    if (harmless) return harmless;
    // Letters in place give way to a whole word, or to one that agrees with as many as it changes.
    if (letters.length >= squares.length) return squares;
    const mostlyAgrees = (path) => agreements(path).reduce((sum, each) => sum + each) >= 0;
    return [ahead, fromFirstGap].find(mostlyAgrees) ?? gaps;
  }

  // The path that takes in each letter in place that was typed, and steps over the others.
  skipping(letters) {
    const path = [];
    for (const square of this.ahead) {
      if (["", letters[path.length]].includes(this.before.get(square))) path.push(square);
    }
    return path;
  }
}
