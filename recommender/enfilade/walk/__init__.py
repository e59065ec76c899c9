"""Personalized PageRank over the typed graph: the transitions, the restart, and the solvers."""
