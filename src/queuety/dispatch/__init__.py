"""From a job and its options to rows: builders, handles and the dispatcher."""
