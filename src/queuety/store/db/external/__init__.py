"""Writing on a connection that belongs to the caller, inside the caller's transaction."""
