predicate cspkit_regular(
    array[int] of var int: x,
    int: states,
    int: symbols,
    array[int] of int: moves,
    int: start,
    set of int: accepting
);

predicate fzn_regular(
    array[int] of var int: x,
    int: states,
    int: symbols,
    array[int, int] of int: moves,
    int: start,
    set of int: accepting
) =
    cspkit_regular(x, states, symbols, array1d(moves), start, accepting);
