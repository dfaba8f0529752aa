"""What was sent, and whose it is."""
