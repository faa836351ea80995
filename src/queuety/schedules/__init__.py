"""Jobs that are dispatched by the clock."""
