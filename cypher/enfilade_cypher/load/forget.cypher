// Visitors who were erased while this load ran, and whom one of its batches may have written again.
UNWIND $visitors AS id
MATCH (visitor:Visitor {id: id})
DETACH DELETE visitor
