"""What jobs emit: appending it, reading it as it comes, and deleting it."""
