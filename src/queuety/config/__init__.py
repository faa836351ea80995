"""What an app is set up with: its settings, its database URL and its retry backoff."""
