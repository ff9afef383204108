predicate cspkit_bin_packing_capa(
    array[int] of int: capacities,
    int: first,
    array[int] of var int: bins,
    array[int] of int: weights
);

predicate fzn_bin_packing_capa(
    array[int] of int: capacities,
    array[int] of var int: bins,
    array[int] of int: weights
) =
    if length(capacities) = 0 then length(bins) = 0
    else cspkit_bin_packing_capa(capacities, min(index_set(capacities)), bins, weights) endif;
