// An id is unique within its label, and the constraint's index finds the node.
CREATE CONSTRAINT enfilade_enfilade IF NOT EXISTS FOR (node:Enfilade) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_presentation IF NOT EXISTS FOR (node:Presentation) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_position IF NOT EXISTS FOR (node:Position) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_theme IF NOT EXISTS FOR (node:Theme) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_exhibit IF NOT EXISTS FOR (node:Exhibit) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_floor IF NOT EXISTS FOR (node:Floor) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_wall IF NOT EXISTS FOR (node:Wall) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_visitor IF NOT EXISTS FOR (node:Visitor) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_measurement IF NOT EXISTS FOR (node:Measurement) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_load IF NOT EXISTS FOR (node:Load) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_incoming IF NOT EXISTS FOR (node:Incoming) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_ledger IF NOT EXISTS FOR (node:Ledger) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_tuning IF NOT EXISTS FOR (node:Tuning) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_correction IF NOT EXISTS FOR (node:Correction) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_experiment IF NOT EXISTS FOR (node:Experiment) REQUIRE node.id IS UNIQUE;
CREATE CONSTRAINT enfilade_erasure IF NOT EXISTS FOR (node:Erasure) REQUIRE node.id IS UNIQUE;
// Visitors who changed since a snapshot, a visitor by their token, and a work by the number on its label.
CREATE INDEX enfilade_revision IF NOT EXISTS FOR (visitor:Visitor) ON (visitor._revision);
CREATE INDEX enfilade_token IF NOT EXISTS FOR (visitor:Visitor) ON (visitor._token);
CREATE INDEX enfilade_label IF NOT EXISTS FOR (work:Presentation) ON (work.label);
