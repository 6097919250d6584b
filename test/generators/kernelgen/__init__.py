"""Generates well-typed kernels together with Python closures that say what they compute."""
