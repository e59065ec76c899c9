// The visitors whom a load made.
MATCH (visitor:Visitor {_load: $load})
RETURN collect(visitor.id) AS ids
