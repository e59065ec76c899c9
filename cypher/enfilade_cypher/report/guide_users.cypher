// How many visitors took up the live guide in a period, given in seconds since 1970. Staff are left out.
MATCH (visitor:Visitor)
WHERE visitor._token IS NOT NULL AND NOT coalesce(visitor._staff, false)
  AND $start <= visitor._created.epochSeconds < $end
RETURN count(*) AS visitors
