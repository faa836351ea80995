"""A job's life in the database: enqueue, claim, and the one transition that ends an attempt."""
