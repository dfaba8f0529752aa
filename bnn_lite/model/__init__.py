"""What is assumed: a network, a likelihood and a prior."""
