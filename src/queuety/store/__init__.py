"""The only SQL: one module per transition, each written once for every database."""
