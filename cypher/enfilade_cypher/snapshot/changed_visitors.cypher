// The visitors that the live guide has written to since a revision, in the columns of `visitors`.
MATCH (visitor:Visitor) WHERE visitor._revision > $since AND NOT coalesce(visitor._staff, false)
RETURN collect(id(visitor)) AS nodes, collect(toString(visitor.id)) AS ids,
  collect(toString(coalesce(visitor.party, visitor.id))) AS parties
