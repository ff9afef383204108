"""Making word searches."""
