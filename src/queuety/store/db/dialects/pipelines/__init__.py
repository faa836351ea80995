"""How each server is sent several statements at once."""
