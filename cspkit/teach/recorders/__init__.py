"""Recording a trace: each recorder runs one kind of search, and yields its events."""
