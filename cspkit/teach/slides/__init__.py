"""A trace for slides: an animation, or stills."""
