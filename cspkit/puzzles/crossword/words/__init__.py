"""Word lists: in memory, in text files, in a word bank, and from English and WordNet."""
