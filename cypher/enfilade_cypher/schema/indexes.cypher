// The names of the indexes that exist. A constraint's index has the constraint's name.
SHOW INDEXES YIELD name
RETURN collect(name) AS names
