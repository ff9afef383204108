"""The page that steps through a trace in a browser."""
