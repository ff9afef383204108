"""What a puzzle looks like on paper and in a terminal."""
