// The visitors whose views are learned from: neither staff on a trial, nor part of an incomplete load.
MATCH (visitor:Visitor)
WHERE visitor.id IS NOT NULL AND NOT coalesce(visitor._staff, false) AND NOT coalesce(visitor._load, -1) IN $incomplete
RETURN collect(id(visitor)) AS nodes, collect(toString(visitor.id)) AS ids,
  collect(toString(coalesce(visitor.party, visitor.id))) AS parties
