// Recommend by the paper's unified graph, inside Neo4j. Edit the question below, and paste all of it in Browser.
// It needs Graph Data Science, and changes nothing in the database. The scores are those of
// `enfilade recommend --method unified-graph`, untuned. Dates and curators' hidden or featured works are not applied.
WITH
  {p1: 5, p7: 3} AS ratings,  // what the visitor saw, by id; quote an unusual id with `backticks`
  [] AS themes,               // ids of themes they chose
  null AS at,                 // the id of the position where they stand
  6 AS steps,                 // 120 is as good as converged
  10 AS top,
  // VIEWED: 0 gives the museum graph; all the others at 0 give the visitor graph.
  {LOCATED_IN: 1.0, HAS_THEME: 1.0, SIMILAR_TO: 1.0, SIMILAR_THEME: 1.0, NEARBY: 1.0, VIEWED: 1.0} AS weights,
  'enfilade-browser' AS graph

// 1. Free what a run that failed may have left, and copy the weighted graph into memory.
CALL (graph) { CALL gds.graph.drop(graph, false) YIELD graphName RETURN count(*) AS left }
CALL (graph, weights, left) {
  CALL (weights) {
    MATCH (a:Presentation|Position|Theme)
    RETURN a, null AS b, 0.0 AS weight
    UNION ALL
    // Where a work is and what it is about lead both ways; likeness and nearness only forward.
    MATCH (a)-[edge:LOCATED_IN|HAS_THEME|SIMILAR_TO|SIMILAR_THEME|NEARBY]-(b)
    WHERE weights[type(edge)] > 0 AND (a = startNode(edge) OR edge:LOCATED_IN|HAS_THEME)
    RETURN DISTINCT a, b, weights[type(edge)] AS weight
    UNION ALL
    // A visitor and a work are joined once, by the last rating given. Staff and incomplete loads do not count.
    WITH weights, COLLECT { MATCH (load:Load {complete: false}) RETURN load } AS incomplete
    MATCH (visitor:Visitor)-[view:VIEWED]->(work:Presentation)
    WHERE weights.VIEWED > 0 AND NOT coalesce(visitor._staff, false)
      AND none(load IN incomplete WHERE coalesce(load.id = visitor._load OR load.first <= view.order <= load.last, false))
    WITH weights, visitor, work, view ORDER BY view.time, view.order
    WITH weights, visitor, work, coalesce(last(collect(view.rating)), 3) AS rating
    UNWIND [[visitor, work], [work, visitor]] AS ends
    RETURN ends[0] AS a, ends[1] AS b, weights.VIEWED * rating / 10.0 AS weight
  }
  RETURN gds.graph.project(graph, a, b, {relationshipProperties: {weight: weight}}).graphName AS projected
}

// 2. Works rated 3 or more (by their rating), themes and the position share the restart equally.
WITH *, [part IN [
  COLLECT { UNWIND keys(ratings) AS id MATCH (n:Presentation {id: id}) WHERE ratings[id] >= 3 RETURN [n, ratings[id]] },
  COLLECT { MATCH (n:Theme) WHERE n.id IN themes RETURN [n, 1] },
  COLLECT { MATCH (n:Position {id: at}) RETURN [n, 1] }
] WHERE size(part) > 0] AS parts
CALL (projected, parts, ratings, steps) {
  UNWIND parts AS part
  UNWIND part AS source
  WITH 1.0 * source[1] / reduce(total = 0, other IN part | total + other[1]) / size(parts) AS mass,
    collect(source[0]) AS sources

  // 3. GDS has no weighted sources, so each mass has its own runs. With G(k) the result of k iterations,
  //    the paper's k steps are G(k) + (G(k + 1) - G(k)) / 0.15.
  UNWIND [[steps, 1 - 1 / 0.15], [steps + 1, 1 / 0.15]] AS run
  CALL gds.pageRank.stream(projected, {
    sourceNodes: sources, maxIterations: run[0], dampingFactor: 0.85, tolerance: 0, relationshipWeightProperty: 'weight'
  }) YIELD nodeId, score
  WITH nodeId, sum(mass * run[1] * score) AS score

  // 4. Keep the best works that are unseen, on view and in an open position.
  WITH gds.util.asNode(nodeId) AS work, score
  WHERE work:Presentation AND NOT work.id IN keys(ratings)
    AND coalesce(work.on_view, true) AND NOT coalesce(work._retired, false)
    AND NOT EXISTS { (work)-[:LOCATED_IN]->(:Position {open: false}) }
  WITH work, score ORDER BY round(score, 12) DESC, work.id
  RETURN collect(work {.id, .title, score}) AS ranked
}

// 5. Free the projection, and show the list.
CALL gds.graph.drop(projected) YIELD graphName
UNWIND ranked[..top] AS work
RETURN work.id AS id, work.title AS title, work.score AS score
