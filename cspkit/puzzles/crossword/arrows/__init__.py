"""Arrow crosswords, whose clues are printed in the grid."""
