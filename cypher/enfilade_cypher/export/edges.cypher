// Some visitors' relationships to presentations and experiments, other than views. Those that are just as
// `score` writes them, which can be millions, come apart and as flat rows.
UNWIND $visitors AS id
MATCH (:Visitor {id: id})-[edge:!VIEWED]->(end:Presentation|Experiment)
WITH id, edge, end,
  edge:RECOMMENDED AND end:Presentation AND end.id IS :: STRING NOT NULL
  AND edge.rank IS :: INTEGER NOT NULL AND edge.score IS :: FLOAT AND edge.method IS :: STRING
  AND edge.reason IS :: STRING AND all(name IN keys(edge) WHERE name IN ['rank', 'score', 'method', 'reason']) AS scored
RETURN scored, type(edge) AS type, CASE WHEN end:Presentation THEN 'Presentation' ELSE 'Experiment' END AS label,
  collect(CASE WHEN scored
    THEN [id, end.id, edge.rank, edge.score, edge.method, edge.reason]
    ELSE [id, end.id, properties(edge)]
  END) AS rows
