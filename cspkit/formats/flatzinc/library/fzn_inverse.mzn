predicate cspkit_inverse(
    array[int] of var int: f,
    int: f_first,
    array[int] of var int: g,
    int: g_first
);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: g) =
    if length(f) = 0 \/ length(g) = 0 then length(f) = length(g)
    else cspkit_inverse(f, min(index_set(f)), g, min(index_set(g))) endif;
