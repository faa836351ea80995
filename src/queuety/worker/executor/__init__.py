"""The side that runs jobs. It talks only to its supervisor, and imports no database code."""
