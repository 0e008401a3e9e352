# What the field sensors measured. A notebook adds to it every night.
table: ${catalog}.iot.readings
comment: Each measurement, as it arrived
cluster_by: [taken_at]

grants:
  - principal: analysts            # the dashboards read through this group
    privileges: [SELECT]

columns:
  - name: reading_id               # unique, and given by the sensor hub
    type: bigint
    nullable: false
  - {name: taken_at, type: timestamp}
  - {name: value, type: double}

constraints:
  - primary_key: {columns: [reading_id], name: readings_pk}
