"""The course folder, and its one record of marks and decisions."""
