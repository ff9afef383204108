"""What the default search tries next. Each way of choosing is a subclass of `Brancher`."""
