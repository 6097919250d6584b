"""Seeded host programs, for testing that fusion and early release change no result."""
