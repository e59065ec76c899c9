// Works that changed place remember their last view at the old one. Views of the running load come after.
OPTIONAL MATCH (running:Load {complete: false})
UNWIND $works AS id
MATCH (work:Presentation {id: id})<-[view:VIEWED]-()
WHERE view.time IS NOT NULL AND NOT coalesce(running.first <= view.order <= running.last, false)
WITH work, max(view.time) AS last
SET work._moved = last
