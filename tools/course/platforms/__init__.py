"""Hand marks and feedback back to a learning platform."""
