"""What the player, the slides and the transcripts are told of a recording."""
