// Keep each method's settings for a mode, in place of its old ones. Null settings mean the untuned ones.
UNWIND $tunings AS tuning
MATCH (old:Tuning {method: tuning.method, mode: tuning.mode})
DELETE old;

UNWIND [tuning IN $tunings WHERE tuning.settings IS NOT NULL] AS tuning
MERGE (new:Tuning {id: tuning.method + ':' + tuning.mode})
SET new += tuning;
