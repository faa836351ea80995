"""Runs mixed work under seeded faults, then checks what the jobs themselves recorded."""
