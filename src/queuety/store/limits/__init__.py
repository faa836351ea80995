"""Rate limits, concurrency groups, budgets, locks and throttles, as gates and permits."""
