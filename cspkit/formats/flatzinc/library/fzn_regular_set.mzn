include "fzn_regular.mzn";

predicate fzn_regular_set(
    array[int] of var int: x,
    int: states,
    set of int: symbols,
    array[int, int] of int: moves,
    int: start,
    set of int: accepting
) =
    fzn_regular([v - min(symbols) + 1 | v in x], states, card(symbols), moves, start, accepting);

% MiniZinc declares this older name, and expects its body here.
predicate fzn_regular(
    array[int] of var int: x,
    int: Q,
    set of int: S,
    array[int, int] of int: d,
    int: q0,
    set of int: F
) =
    fzn_regular_set(x, Q, S, d, q0, F);
