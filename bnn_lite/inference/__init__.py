"""What follows from the data: a mode, the Gaussian around it, and the evidence."""
