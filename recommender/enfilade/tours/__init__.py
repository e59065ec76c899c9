"""Tours: which works cover a visitor's taste, and how to walk from one to the next."""
