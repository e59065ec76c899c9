// Whether any load or link has left something behind, or is running.
RETURN EXISTS { (:Incoming) } OR EXISTS { (:Load {complete: false}) } AS found
