"""One file for each genre, which defines a `Genre` of the file's name."""
