"""The HTTP API and the pages: thin adapters over `Guide`."""
