// A visitor of the live guide. Counting the commit in the ledger lets guides read just this visitor again.
MATCH (ledger:Ledger {id: 'counter'})
SET ledger.revision = ledger.revision + 1
MERGE (visitor:Visitor {_token: $token})
  ON CREATE SET visitor.id = $id, visitor.party = $party, visitor._staff = $staff, visitor._created = datetime()
SET visitor._revision = ledger.revision
RETURN visitor.id AS id
