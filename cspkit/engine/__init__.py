"""The engine: searches over integers, with no knowledge of models. It is compiled Python."""
