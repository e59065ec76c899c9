// The digests of erased visitors' ids.
MATCH (erasure:Erasure)
RETURN collect(erasure.id) AS digests
