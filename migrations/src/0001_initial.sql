-- Columns marked JSON are text, because jsonb reorders keys and refuses U+0000.
-- Ids are UUIDs of version 7, so they sort by age.

CREATE TABLE users (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    email text NOT NULL UNIQUE,
    password_hash text NOT NULL,
    is_administrator boolean NOT NULL,
    created_at timestamptz NOT NULL
);

CREATE TABLE sessions (
    id uuid PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users,
    refresh_token_hash text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE projects (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    git_url text NOT NULL,
    branch text NOT NULL,
    subfolder text,
    sealed_token bytea,
    latest_revision_id uuid,
    last_sync_id uuid,
    created_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX ON projects (lower(name));

CREATE TABLE revisions (
    id uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    commit text NOT NULL,
    subfolder text,
    subject text NOT NULL,
    author text NOT NULL,
    committed_at timestamptz NOT NULL,
    synced_at timestamptz NOT NULL,
    project_file text,
    folders text NOT NULL, -- JSON
    targets text NOT NULL, -- JSON
    errors integer NOT NULL,
    warnings integer NOT NULL,
    problems text NOT NULL -- JSON
);
CREATE INDEX ON revisions (project_id, id);

-- Revisions share the contents that they have in common.
CREATE TABLE blobs (
    sha256 text PRIMARY KEY,
    content bytea NOT NULL
);

CREATE TABLE revision_files (
    revision_id uuid REFERENCES revisions,
    path text COLLATE "C",
    blob_sha256 text NOT NULL REFERENCES blobs,
    bytes bigint NOT NULL,
    PRIMARY KEY (revision_id, path)
);

CREATE TABLE environments (
    id uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    name text NOT NULL,
    target text NOT NULL,
    connection text NOT NULL, -- JSON
    observe_only boolean NOT NULL,
    schedule text, -- JSON
    next_scan_at timestamptz,
    revision_id uuid REFERENCES revisions,
    counts text NOT NULL, -- JSON
    read_at timestamptz,
    read_revision_id uuid REFERENCES revisions,
    last_scan_id uuid,
    last_plan_id uuid,
    created_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX ON environments (project_id, lower(name));
CREATE INDEX ON environments (next_scan_at);

CREATE TABLE plans (
    id uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    environment_id uuid NOT NULL REFERENCES environments,
    revision_id uuid NOT NULL REFERENCES revisions,
    connection text NOT NULL, -- JSON
    number integer NOT NULL,
    purpose text NOT NULL, -- JSON
    status text NOT NULL,
    status_reason text,
    overtaken text,
    hash text,
    risk text,
    step_counts text NOT NULL, -- JSON
    planned text NOT NULL, -- JSON
    applied text, -- JSON
    UNIQUE (environment_id, number)
);
CREATE INDEX ON plans (environment_id, status);

-- Apart from plans, so that lists need not read it.
CREATE TABLE plan_contents (
    plan_id uuid PRIMARY KEY REFERENCES plans,
    plan text NOT NULL, -- JSON
    unmanaged text NOT NULL, -- JSON
    checks text NOT NULL, -- JSON
    checked_at timestamptz
);

CREATE TABLE plan_reviews (
    plan_id uuid REFERENCES plans,
    kind text,
    user_id uuid REFERENCES users,
    user_name text NOT NULL,
    hash text NOT NULL,
    at timestamptz NOT NULL,
    PRIMARY KEY (plan_id, kind, user_id)
);

CREATE TABLE step_runs (
    plan_id uuid REFERENCES plans,
    step integer,
    record text NOT NULL, -- JSON
    started_at timestamptz NOT NULL,
    finished_at timestamptz,
    PRIMARY KEY (plan_id, step)
);

-- What the last read of an environment found, to adopt from.
CREATE TABLE live_states (
    environment_id uuid PRIMARY KEY REFERENCES environments,
    state text NOT NULL -- JSON
);

-- Each object's last applied or in-sync shape.
CREATE TABLE baselines (
    environment_id uuid REFERENCES environments,
    object text,
    baseline text NOT NULL, -- JSON
    PRIMARY KEY (environment_id, object)
);

CREATE TABLE objects (
    environment_id uuid REFERENCES environments,
    name text COLLATE "C",
    kind text,
    state text NOT NULL,
    spec_path text,
    cause text,
    read_at timestamptz NOT NULL,
    PRIMARY KEY (environment_id, name)
);

CREATE TABLE findings (
    id uuid PRIMARY KEY,
    environment_id uuid NOT NULL REFERENCES environments,
    object text COLLATE "C" NOT NULL,
    subject text COLLATE "C" NOT NULL,
    difference text NOT NULL, -- JSON
    origin text NOT NULL,
    not_adoptable text,
    first_seen_at timestamptz NOT NULL,
    last_seen_at timestamptz NOT NULL,
    UNIQUE (environment_id, object, subject)
);

CREATE TABLE proposals (
    id uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    environment_id uuid NOT NULL REFERENCES environments,
    revision_id uuid NOT NULL REFERENCES revisions,
    source text NOT NULL, -- JSON
    title text NOT NULL,
    status text NOT NULL,
    status_reason text,
    branch text NOT NULL,
    commit text,
    created text NOT NULL, -- JSON
    export text, -- JSON
    task_id uuid,
    files text NOT NULL, -- JSON
    notes text NOT NULL -- JSON
);
CREATE INDEX ON proposals (environment_id, id);

CREATE TABLE tasks (
    id uuid PRIMARY KEY,
    kind text NOT NULL,
    state text NOT NULL,
    exclusive_key text,
    attempt integer NOT NULL DEFAULT 0,
    lost_attempts integer NOT NULL DEFAULT 0,
    lease_expires_at timestamptz,
    cancel_requested boolean NOT NULL DEFAULT false,
    progress text, -- JSON
    error text,
    project_id uuid NOT NULL REFERENCES projects,
    environment_id uuid REFERENCES environments,
    plan_id uuid REFERENCES plans,
    proposal_id uuid REFERENCES proposals,
    requested_by text NOT NULL, -- JSON
    created_at timestamptz NOT NULL DEFAULT now(),
    started_at timestamptz,
    finished_at timestamptz
);
-- Two workers may both see a key as free. This makes one of them lose.
CREATE UNIQUE INDEX ON tasks (exclusive_key) WHERE state = 'running';
CREATE INDEX ON tasks (state, id) WHERE state IN ('queued', 'running');
CREATE INDEX ON tasks (project_id, id);
CREATE INDEX ON tasks (environment_id, id);
CREATE INDEX ON tasks (plan_id) WHERE plan_id IS NOT NULL;

CREATE TABLE task_log_lines (
    task_id uuid REFERENCES tasks,
    sequence bigint GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    text text NOT NULL,
    PRIMARY KEY (task_id, sequence)
);

CREATE TABLE scans (
    id uuid PRIMARY KEY,
    environment_id uuid NOT NULL REFERENCES environments,
    task_id uuid NOT NULL UNIQUE REFERENCES tasks,
    counts text -- JSON
);
CREATE INDEX ON scans (environment_id, id);

ALTER TABLE projects
    ADD FOREIGN KEY (latest_revision_id) REFERENCES revisions,
    ADD FOREIGN KEY (last_sync_id) REFERENCES tasks;
ALTER TABLE environments
    ADD FOREIGN KEY (last_scan_id) REFERENCES scans,
    ADD FOREIGN KEY (last_plan_id) REFERENCES plans;
ALTER TABLE proposals ADD FOREIGN KEY (task_id) REFERENCES tasks;

-- No foreign keys: an event outlives what it is about.
CREATE TABLE audit_events (
    sequence bigint PRIMARY KEY CHECK (sequence > 0),
    at timestamptz NOT NULL,
    actor_id uuid,
    actor_name text NOT NULL,
    action text NOT NULL,
    summary text NOT NULL,
    project_id uuid,
    environment_id uuid,
    plan_id uuid,
    proposal_id uuid,
    details text NOT NULL, -- JSON
    hash text NOT NULL
);
CREATE INDEX ON audit_events (at);
CREATE INDEX ON audit_events (actor_id, sequence);
CREATE INDEX ON audit_events (action, sequence);
CREATE INDEX ON audit_events (project_id, sequence);
CREATE INDEX ON audit_events (environment_id, sequence);
CREATE INDEX ON audit_events (plan_id, sequence);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
