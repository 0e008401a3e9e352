/** A maintenance file with one job, which has every kind of rule. */
export function nightly(name = "Nightly"): string {
  return `jobs:
  - name: ${JSON.stringify(name)}
    paths: [dev/iot]
    schedule: {cron: "0 3 1 1 *", zone: UTC}
    rules:
      - {type: backup, name: Daily, mode: Full}
      - {type: retention, column: taken_at, days: 30}
      - {type: optimize}
      - {type: vacuum, hours: 720}
`;
}
