project: {schemas: {c.s: strict}}
---
table: c.s.gauges
renamed_from: meters
comment: Gauges
owner: wardens
cluster_by: [id]
tags: {old: null, tier: gold}
properties: {team: null}
columns:
  - {name: id, type: bigint, nullable: false}
  - {name: level_cm, type: bigint, renamed_from: level}
  - {name: crest, type: "struct<h:int>"}
  - {name: state, type: string, nullable: false, using: "'open'", default: "'open'", mask: c.s.blur}
constraints:
  - primary_key: [id]
grants:
  - {principal: readers, privileges: [SELECT]}
row_filter: {function: c.s.own, columns: [id]}
---
table: c.s.dikes
columns:
  - {name: posts, type: "array<struct<tilt:int,paint:string>>"}
---
table: c.s.soils
columns:
  - {name: code, type: string}
seed: [{code: peat}, {code: null}]
---
view: c.s.tides
query: SELECT 2
