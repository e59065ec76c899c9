// The museum's settings, after applying $changes. A null clears one.
MATCH (museum:Enfilade)
SET museum += $changes
RETURN properties(museum) AS settings
