include "fzn_bin_packing_capa.mzn";

predicate fzn_bin_packing(
    int: capacity,
    array[int] of var int: bins,
    array[int] of int: weights
) =
    if length(bins) = 0 then true
    else let { set of int: used = lb_array(bins)..ub_array(bins) } in
        fzn_bin_packing_capa(array1d(used, [capacity | b in used]), bins, weights)
    endif;
