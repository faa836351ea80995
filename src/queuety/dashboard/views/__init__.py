"""A page is a function of a `Visit`. So is an action, which changes something and redirects."""
