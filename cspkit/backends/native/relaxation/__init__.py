"""A flat problem as linear sums, for `engine.relaxation`."""
