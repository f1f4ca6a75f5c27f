"""Setting documents against each other: which take part, as what units, and by which test."""
