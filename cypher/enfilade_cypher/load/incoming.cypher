// Stand-ins for new works, which views can point at and the guide does not see.
UNWIND $works AS id
MERGE (work:Incoming {id: id})
RETURN collect(elementId(work)) AS elements
