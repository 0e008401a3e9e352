ALTER TABLE environments
    ADD storage text NOT NULL DEFAULT '{"roots":[],"backups":null}', -- JSON
    ADD sealed_secrets bytea,
    ADD run_schedules boolean NOT NULL DEFAULT false;

CREATE TABLE runs (
    id uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    environment_id uuid NOT NULL REFERENCES environments,
    revision_id uuid NOT NULL REFERENCES revisions,
    number integer NOT NULL,
    mode text NOT NULL,
    lake text NOT NULL, -- JSON
    job_names text[] NOT NULL,
    jobs text NOT NULL, -- JSON
    warnings text NOT NULL, -- JSON
    requested text NOT NULL, -- JSON
    overtaken text,
    task_id uuid NOT NULL REFERENCES tasks,
    UNIQUE (environment_id, number)
);
CREATE INDEX ON runs (task_id);

-- The columns after `cell` repeat parts of it, for sums and filters.
CREATE TABLE run_cells (
    run_id uuid REFERENCES runs,
    job text COLLATE "C",
    location text COLLATE "C",
    rule integer,
    cell text NOT NULL, -- JSON
    status text NOT NULL,
    is_of_table boolean NOT NULL,
    version bigint,
    files bigint,
    bytes bigint,
    rows_deleted bigint NOT NULL,
    files_compacted bigint NOT NULL,
    files_deleted bigint NOT NULL,
    bytes_freed bigint NOT NULL,
    bytes_backed_up bigint NOT NULL,
    PRIMARY KEY (run_id, job, location, rule)
);

-- Those of each environment's revision.
CREATE TABLE jobs (
    environment_id uuid REFERENCES environments,
    name text,
    position integer NOT NULL,
    job text NOT NULL, -- JSON
    next_run_at timestamptz,
    last_run_id uuid REFERENCES runs,
    PRIMARY KEY (environment_id, name)
);
CREATE INDEX ON jobs (next_run_at);

CREATE TABLE evidence (
    id uuid PRIMARY KEY,
    environment_id uuid NOT NULL REFERENCES environments,
    location text NOT NULL,
    version bigint NOT NULL,
    run text NOT NULL,
    run_id uuid REFERENCES runs,
    deleted_at timestamptz NOT NULL,
    is_final boolean NOT NULL,
    evidence text NOT NULL, -- JSON
    -- A table that is made anew counts its versions again.
    UNIQUE (environment_id, location, version, run)
);
CREATE INDEX ON evidence (environment_id, deleted_at, id);

CREATE TABLE interventions (
    id uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    environment_id uuid NOT NULL REFERENCES environments,
    number integer NOT NULL,
    title text NOT NULL,
    request text NOT NULL, -- JSON
    aim text NOT NULL, -- JSON
    status text NOT NULL,
    status_reason text,
    effect text, -- JSON
    planned text NOT NULL, -- JSON
    approval text, -- JSON
    loss_confirmation text, -- JSON
    applied text, -- JSON
    has_begun boolean NOT NULL,
    task_id uuid NOT NULL REFERENCES tasks,
    UNIQUE (environment_id, number)
);

CREATE TABLE holds (
    id uuid PRIMARY KEY,
    environment_id uuid NOT NULL REFERENCES environments,
    kind text NOT NULL,
    location text NOT NULL, -- JSON
    label text NOT NULL,
    reason text NOT NULL,
    state text NOT NULL,
    trouble text,
    retry_at timestamptz NOT NULL,
    placed text NOT NULL, -- JSON
    lifted text, -- JSON
    lift_reason text,
    plan_id uuid REFERENCES plans,
    intervention_id uuid REFERENCES interventions
);
CREATE INDEX ON holds (environment_id, id);
CREATE INDEX ON holds (state) WHERE state <> 'lifted';

-- Deferred, because a task and its subject name each other.
ALTER TABLE tasks
    ADD places text[] NOT NULL DEFAULT '{}',
    ADD run_id uuid REFERENCES runs DEFERRABLE INITIALLY DEFERRED,
    ADD intervention_id uuid REFERENCES interventions DEFERRABLE INITIALLY DEFERRED;

-- Whether no running task writes at, above or under any of these folders. The lock lasts until the
-- claim commits, and a volatile function sees what committed while it waited.
CREATE FUNCTION are_free(folders text[]) RETURNS boolean LANGUAGE plpgsql VOLATILE AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('places'));
    RETURN NOT EXISTS (
        SELECT FROM tasks, unnest(tasks.places) AS taken, unnest(folders) AS wanted
        WHERE state = 'running' AND (starts_with(taken, wanted) OR starts_with(wanted, taken))
    );
END
$$;
