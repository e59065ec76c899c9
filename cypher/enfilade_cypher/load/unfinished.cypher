// Loads that failed or were killed.
MATCH (load:Load {complete: false})
RETURN load.id AS load, load.first AS first, load.last AS last
