predicate cspkit_bin_packing_load(
    array[int] of var int: loads,
    int: first,
    array[int] of var int: bins,
    array[int] of int: weights
);

predicate fzn_bin_packing_load(
    array[int] of var int: loads,
    array[int] of var int: bins,
    array[int] of int: weights
) =
    if length(loads) = 0 then length(bins) = 0
    else cspkit_bin_packing_load(loads, min(index_set(loads)), bins, weights) endif;
