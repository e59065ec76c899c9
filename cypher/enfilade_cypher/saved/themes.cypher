// The map of themes
// The largest themes, each with its number of works and the themes that resemble it.
WITH $most AS most  // 60 by default: the most themes to show
UNWIND COLLECT {
  MATCH (theme:Theme) RETURN theme ORDER BY COUNT { (theme)<-[:HAS_THEME]-() } DESC, theme.id
}[..most] AS theme
RETURN theme.id AS theme, COUNT { (theme)<-[:HAS_THEME]-(work) WHERE work._retired IS NULL } AS works,
  COLLECT { MATCH (theme)-[edge:SIMILAR_THEME]->(other) RETURN other.id ORDER BY edge.similarity DESC } AS resembles,
  [theme, [path = (theme)-[:SIMILAR_THEME]->() | path]] AS drawing
ORDER BY works DESC, theme
