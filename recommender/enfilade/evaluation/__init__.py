"""Which method works best on a museum's own visits, and with which settings. Nothing here touches the graph."""
