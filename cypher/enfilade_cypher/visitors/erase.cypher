// Delete visitors with all their relationships, and keep only the digests of their ids, so that no load brings
// them back. This is not counted in the ledger, so every guide reads the graph afresh.
UNWIND $digests AS digest
MERGE (erasure:Erasure {id: digest})
  ON CREATE SET erasure.time = datetime();
MATCH (visitor:Visitor) WHERE visitor.id IN $ids
DETACH DELETE visitor
RETURN count(*) AS erased
