// Some visitors' relationships to presentations and experiments, other than views.
UNWIND $visitors AS id
MATCH (:Visitor {id: id})-[edge:!VIEWED]->(end:Presentation|Experiment)
RETURN type(edge) AS type, CASE WHEN end:Presentation THEN 'Presentation' ELSE 'Experiment' END AS label,
  collect([id, end.id, properties(edge)]) AS rows
