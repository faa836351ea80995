"""Which release this is. Reading the installed metadata would slow every start."""

RELEASE = "0.2.0"
