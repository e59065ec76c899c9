// Works that are never recommended
// Works on view that are in no visitor's stored list. `enfilade score` stores the lists, so run it first.
WITH COUNT { ()-[:RECOMMENDED]->() } > 0 AS scored
MATCH (work:Presentation)
WHERE work._retired IS NULL AND coalesce(work.on_view, true) <> false AND NOT EXISTS { (work)<-[:RECOMMENDED]-() }
RETURN work.id AS id, work.title AS title, COUNT { (work)<-[:VIEWED]-() } AS views,
  COUNT { (work)<-[:SIMILAR_TO]-() } AS links_to_it, COUNT { (work)-[:HAS_THEME]->() } AS themes,
  CASE WHEN scored THEN 'never recommended' ELSE 'not measured: run enfilade score' END AS finding
ORDER BY views, id
