// Whether there is any visitor whose views a file could repeat.
RETURN EXISTS { (:Visitor) } AS found
