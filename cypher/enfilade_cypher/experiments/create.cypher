// Start an experiment, unless one is running or has its name. Locking the ledger lets only one of two calls do so.
// The revision does not rise, so every guide reads the graph again and finds the experiment.
MATCH (ledger:Ledger {id: 'counter'})
SET ledger.revision = ledger.revision
WITH ledger, COLLECT {
  MATCH (other:Experiment) WHERE other.stopped IS NULL OR other.id = $name
  RETURN other.id
} AS obstacles
CALL (obstacles) {
  WITH * WHERE obstacles = []
  CREATE (:Experiment {id: $name, design: $design, created: datetime()})
}
RETURN obstacles
