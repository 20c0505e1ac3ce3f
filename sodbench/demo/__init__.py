"""A small generated dataset, and maps for it, to try everything without a download."""
