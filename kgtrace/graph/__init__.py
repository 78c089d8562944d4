"""Knowledge graphs: reading, storing as arrays, and searching."""
