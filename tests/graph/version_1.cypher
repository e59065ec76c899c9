// A small database in format version 1. Every later release must open it, so never edit this file.
CREATE (:Enfilade {
  id: 'enfilade', format: 1, name: 'Harbour Museum', language: 'english', similar_to: 0.25, similar_to_most: 50,
  similar_theme: 0.4, nearby: 3, nearby_most: 6
}),
(:Ledger {id: 'counter', order: 4, revision: 1}), (:Ledger {id: 'load'}),
(:Load {id: 1, source: 'catalogue', time: datetime('2024-05-02T01:00Z'), first: 1, last: 3, complete: true}),
(:Floor {id: '0', _source: 'catalogue', metres_per_pixel: 0.05}),
(:Wall {id: 'w', floor: '0', xs: [0.0, 9.0], ys: [4.0, 4.0], _source: 'catalogue', _loaded: ['floor', 'xs', 'ys']}),
(quay:Position {id: 'quay', floor: 0, x: 0.0, y: 0.0, _source: 'catalogue', _loaded: ['floor', 'x', 'y']}),
(mint:Position {id: 'mint', floor: 0, x: 8.0, y: 0.0, _source: 'catalogue', _loaded: ['floor']}),
(sea:Theme {id: 'Sea', _source: 'catalogue'}),
(case:Exhibit {id: 'case', _source: 'catalogue'}),
(ship:Presentation {id: 'ship', title: 'Ship', _source: 'catalogue', _loaded: ['title']}),
(wreck:Presentation {
  id: 'wreck', title: 'Ship', _source: 'catalogue', _loaded: ['title'], _moved: datetime('2024-05-01T12:05Z')
}),
(coin:Presentation {id: 'coin', title: 'Coin', label: '7', _source: 'show', _loaded: ['label', 'title']}),
(oar:Presentation {id: 'oar', title: 'Oar', _source: 'catalogue', _loaded: ['title'], _retired: true}),
(ship)-[:LOCATED_IN {_source: 'catalogue'}]->(quay), (wreck)-[:LOCATED_IN {_source: 'catalogue'}]->(quay),
(oar)-[:LOCATED_IN {_source: 'catalogue'}]->(quay), (coin)-[:LOCATED_IN {_source: 'show'}]->(mint),
(ship)-[:HAS_THEME {_source: 'catalogue'}]->(sea), (wreck)-[:HAS_THEME {_source: 'catalogue'}]->(sea),
(ship)-[:ABOUT {_source: 'catalogue'}]->(case), (wreck)-[:ABOUT {_source: 'catalogue'}]->(case),
(quay)-[:WALKWAY {metres: 9.0, step_free: true, _source: 'curator'}]->(mint),
(quay)-[:NEARBY {metres: 9.0, _source: 'link'}]->(mint), (mint)-[:NEARBY {metres: 9.0, _source: 'link'}]->(quay),
(ship)-[:SIMILAR_TO {similarity: 1.0, _source: 'link'}]->(wreck),
(wreck)-[:SIMILAR_TO {similarity: 1.0, _source: 'link'}]->(ship),
(:Measurement {
  id: 'SIMILAR_TO:ship', kind: 'SIMILAR_TO', of: 'ship', others: ['wreck'], values: [1.0], terms: ['ship'],
  weights: [1.0], digest: 'old'
}),
(:Correction {id: 1, kind: 'tour', name: 'Short', targets: ['ship', 'coin'], time: datetime('2024-05-03T09:00Z')}),
(:Tuning {id: 'unified-graph:general', method: 'unified-graph', mode: 'general', settings: '{}'}),
(:Erasure {id: '0000000000000000000000000000000000000000000000000000000000000000', time: datetime('2024-05-03T09:00Z')}),
(logged:Visitor {id: 'logged', party: 'family', _load: 1}),
(logged)-[:VIEWED {order: 1, rating: 5.0, time: datetime('2024-05-01T12:00Z'), seconds: 40.0}]->(ship),
(logged)-[:VIEWED {order: 2, time: datetime('2024-05-01T12:05Z')}]->(wreck),
(logged)-[:VIEWED {order: 3, rating: 1.0}]->(oar),
(logged)-[:RECOMMENDED {rank: 1, score: 0.04, method: 'unified-graph'}]->(coin),
(live:Visitor {id: 'live', _token: 'hash', _created: datetime('2024-05-03T10:00Z'), _revision: 1}),
(live)-[:VIEWED {order: 4, rating: 4.0, event: '007', time: datetime('2024-05-03T10:01Z')}]->(ship)
