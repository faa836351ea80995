"""The measures, one family to a module. Each takes a `Trial` and yields `Sample`s."""
