// The visitors who came to the live guide in a period, given in seconds since 1970.
MATCH (visitor:Visitor)
WHERE $since <= visitor._created.epochMillis / 1000.0 < $until AND NOT coalesce(visitor._staff, false)
RETURN collect(visitor.id) AS ids
