// End an experiment, keeping the first time at which it was ended, and note the arm that was adopted, if any.
MATCH (experiment:Experiment {id: $name})
SET experiment.stopped = coalesce(experiment.stopped, datetime()),
  experiment.adopted = coalesce($adopted, experiment.adopted)
