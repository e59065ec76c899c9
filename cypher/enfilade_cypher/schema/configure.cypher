// Changes the museum's settings. A null clears one.
MATCH (museum:Enfilade)
SET museum += $changes
