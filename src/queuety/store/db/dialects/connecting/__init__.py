"""How each server is reached, and what its errors mean. The dialects add the statements."""
