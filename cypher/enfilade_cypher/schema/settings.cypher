// The museum's settings.
MATCH (museum:Enfilade)
RETURN properties(museum) AS settings
