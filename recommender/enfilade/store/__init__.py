"""Between the graph and the snapshot: reading it, caching it, and writing scores back."""
