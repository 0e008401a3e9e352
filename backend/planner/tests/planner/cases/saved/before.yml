table: c.s.meters
tags: {old: x}
properties: {team: north}
columns:
  - {name: id, type: bigint, nullable: false}
  - {name: level, type: int, comment: Old}
  - {name: crest, type: "struct<h:int,gone:int>"}
constraints:
  - check: {name: sane, expression: level > 0}
grants:
  - {principal: readers, privileges: [MODIFY]}
---
table: c.s.dikes
columns:
  - {name: posts, type: "array<struct<tilt:string>>"}
---
view: c.s.tides
query: SELECT 1
---
view: c.s.orphan
query: SELECT 1
