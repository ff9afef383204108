"""Word lists as people type them and as spreadsheets save them."""
