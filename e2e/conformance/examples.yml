# A request that each operation should take. Generated ones hardly get past the checks of a form,
# so these are sent too: as they are, and with each value in turn at an extreme.
#
# `$name` is a thing of world.py, and `$hash` and `$version` are those of what the path names.
# `also` has other forms of the body.
# `about` names the thing in the path, if the path itself does not. `own` is filled in by pins.py.
# Writes run in this order, after those that need no example, so what spoils the world comes last.

GET /environments/{id}/access: &table { query: { table: $table } }
GET /environments/{id}/history: *table
GET /environments/{id}/table: *table
GET /environments/{id}/upkeep: *table
GET /environments/{id}/contrasts: { query: { with: $next_environment } }
GET /environments/{id}/draft: &file { query: { path: tables/readings.yml } }
GET /revisions/{id}/file: *file
GET /projects/{id}/bundle: { about: kept_project }
GET /search: { query: { text: dev } }

POST /auth/sign-in: { body: { email: $email, password: $password } }
POST /auth/password: { body: { current_password: $password, password: $password } }
POST /auth/welcome: { body: { token: $link, password: $password } }
PUT /settings/sign-in:
  body:
    passwords: true
    client_secret: secret
    provider:
      {
        name: Login,
        issuer: own,
        client_id: polder,
        groups_claim: groups,
        redirect_url: own,
        scopes: openid,
      }
POST /auth/sso/start: { body: { return_to: / } }
POST /auth/sso/join: {}
POST /auth/sso/finish: { body: { state: state, code: code } }
POST /people: { body: { name: Guest, email: guest@example.com } }
PUT /people/{id}: { body: { name: Guest, email: other@example.com } }
POST /people/{id}/tokens:
  about: admin
  body: { name: $unique, expires_in_days: 1, scope: { roles: [viewer], project_id: $projects } }
POST /service-accounts: { body: { name: $unique } }
POST /groups: &group { body: { name: $unique, claim: claim, members: [$people] } }
PUT /groups/{id}: *group
POST /projects/{id}/grants:
  body: { to: { person: $people }, role: author, environment_id: $environments }
POST /projects/{id}/channels: &channel
  body: { name: $unique, kind: webhook, url: own, signing_secret: sixteen characters, topics: [] }
PUT /channels/{id}: *channel
PUT /network: { body: { allowed: [] } }

POST /environments/{id}/adoptions: &findings { body: { findings: [$findings] } }
POST /environments/{id}/reversions: *findings
POST /environments/{id}/assignments: { body: { findings: [$findings], to: $admin } }
POST /environments/{id}/snoozes: { body: { findings: [$findings], days: 1, reason: Later } }
POST /environments/{id}/draft-checks: &draft
  body:
    revision_id: $revisions
    path: tables/readings.yml
    text: "table: dev.iot.readings\ncolumns: [{name: id, type: int}]\n"
POST /environments/{id}/edits: *draft
POST /environments/{id}/imports: { body: { schema: dev.iot } }
POST /proposals/{id}/export: { body: { branch: $unique, message: Adopt } }
POST /demo/merges: { body: { branch: $branch } }

POST /plans/{id}/comments: &comment { body: { text: Why, step: 1 } }
POST /plans/{id}/approval: &reviewed { body: { hash: $hash } }
POST /plans/{id}/loss-confirmation: *reviewed
POST /plans/{id}/rejection: &reasoned { body: { hash: $hash, reason: Because } }
PUT /plans/{id}/schedule: { about: approved_plan, body: { at: null } }
POST /interventions/{id}/comments: { body: { text: Why } }
POST /interventions/{id}/approval: *reviewed
POST /interventions/{id}/rejection: *reasoned
POST /interventions/{id}/override: *reasoned
POST /interventions/{id}/apply: { about: approved_intervention }
POST /requests/{id}/comments: { body: { text: Why } }
POST /requests/{id}/approval: *reviewed
POST /requests/{id}/rejection: *reasoned
POST /environments/{id}/runs: { body: { mode: preview, job: nightly, revision_id: $revisions } }
POST /holds/{id}/lift: { body: { reason: It is settled } }
POST /plans/{id}/apply: { about: approved_plan }
POST /demo/notebook: { body: { action: append_rows_with_new_column } }
POST /plans/{id}/override: { <<: *reasoned, about: confirmed_plan }
POST /plans/{id}/undo: { about: applied_plan }
POST /environments/{id}/restores:
  body: { table: $table, to: { version: 1 } }
  also: [{ table: $table, to: { time: "2020-01-01T00:00:00Z" } }]
POST /environments/{id}/interventions: { body: { kind: restore_backup, backup: own, to: $unique } }
POST /interventions/{id}/loss-confirmation: { <<: *reviewed, about: overwrite }
POST /environments/{id}/holds: { body: { "on": { table: $table }, reason: A lawsuit } }

POST /discoveries: { body: { connection: &lake { kind: lake, path: own } } }
POST /first-imports:
  body: { name: $unique, target: dev, schemas: [dev.iot], whereabouts: { connection: *lake } }
POST /projects: &project { body: { name: $unique, git_url: own, branch: main, subfolder: "" } }
POST /projects/{id}/environments: &environment
  body:
    &settings {
      name: $unique,
      target: dev,
      connection: *lake,
      schedule: &cron { cron: 0 0 29 2 *, time_zone: UTC },
    }
POST /projects/{id}/connection-test: *environment
POST /environments/{id}/connection-test: { body: { settings: *settings } }
PUT /environments/{id}/stage:
  about: next_environment
  body: { kind: promotion, after: $environments, requires_success: false }
POST /environments/{id}/promotions: { about: next_environment, body: { revision_id: $revisions } }
PUT /environments/{id}/policy:
  body:
    version: $version
    policy:
      quorums: { meta: { approvals: 1 } }
      approval_hours: 1
      authors_may_approve: true
      tokens_may_approve: false
      new_tables_wait: false
      overriders: administrators
      freezes:
        - {
            reason: Once,
            window: { kind: once, from: "2020-01-01T00:00:00Z", until: "2120-01-01T00:00:00Z" },
          }
        - { reason: Again, window: { kind: recurring, starts: *cron, hours: 1 } }
PUT /projects/{id}/automation: { body: { poll_seconds: 3600, webhook_secret: sixteen characters } }
POST /auth/webhooks/{id}:
  headers: { X-Gitlab-Token: sixteen characters, X-Gitlab-Event: Push Hook }
  body: { ref: refs/heads/main }
PUT /projects/{id}/host-keys: { body: { keys: [] } }
POST /projects/{id}/force-push-acceptances: { body: { branch: main, commit: abc } }
PUT /environments/{id}: *environment
PUT /projects/{id}: *project
