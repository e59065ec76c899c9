// Waits for any other load or link, and keeps them out until this transaction ends. It changes nothing.
MATCH (lock:Ledger {id: 'load'})
SET lock.held = true
REMOVE lock.held
RETURN lock.id AS id
