"""Small helpers that every layer uses: checks of values, optional imports, and threads."""
