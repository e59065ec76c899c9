// From this commit on, the load's views and visitors count.
MATCH (load:Load {id: $load, written: $count})
SET load.complete = true
REMOVE load.written
RETURN load.id AS id
