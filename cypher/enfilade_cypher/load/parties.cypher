// Known visitors whom the file puts in another party.
UNWIND $rows AS row
MATCH (visitor:Visitor {id: row[0]})
SET visitor.party = row[1]
