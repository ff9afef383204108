predicate cspkit_table(array[int] of var int: x, array[int] of int: entries);

predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: rows) =
    if length(x) = 0 then card(index_set_1of2(rows)) > 0 else cspkit_table(x, array1d(rows)) endif;
