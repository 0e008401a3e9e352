-- For the filters of lists.
CREATE INDEX ON tasks (kind, id);
CREATE INDEX ON tasks (state, id);
CREATE INDEX ON objects (environment_id, state, name);
CREATE INDEX ON findings (widens_access, id) WHERE origin <> 'pending';
CREATE INDEX ON plans (revision_id);
CREATE INDEX ON arrivals (revision_id);
CREATE INDEX ON interventions (status) WHERE status IN ('awaiting_approval', 'approved', 'apply_failed');
CREATE INDEX ON requests (environment_id, topic, id);

CREATE INDEX ON audit_events (proposal_id, sequence) WHERE proposal_id IS NOT NULL;
-- Each actor's newest event in each project, and outside of all.
CREATE INDEX ON audit_events (actor_id, coalesce(project_id, actor_id), sequence) WHERE actor_id IS NOT NULL;
-- The first and last time in each stretch of the log.
CREATE INDEX ON audit_events ((sequence / 4096), at);

-- Older plans have neither: their fingerprint is inside `plan`, and their gist is worked out from it.
ALTER TABLE plan_contents
    ADD fingerprint text, -- JSON
    ADD gist text; -- JSON

-- Null while its cells may change.
ALTER TABLE runs ADD totals text; -- JSON
UPDATE runs SET totals = (
    SELECT row_to_json(sums)::text FROM (
        SELECT count(DISTINCT location) FILTER (WHERE is_of_table) AS tables,
            count(*) AS cells,
            count(*) FILTER (WHERE status = 'done') AS done,
            count(*) FILTER (WHERE status = 'skipped') AS skipped,
            count(*) FILTER (WHERE status = 'overdue') AS overdue,
            count(*) FILTER (WHERE status = 'failed') AS failed,
            coalesce(sum(rows_deleted), 0) AS rows_deleted,
            coalesce(sum(files_compacted), 0) AS files_compacted,
            coalesce(sum(files_deleted), 0) AS files_deleted,
            coalesce(sum(bytes_freed), 0) AS bytes_freed,
            coalesce(sum(bytes_backed_up), 0) AS bytes_backed_up
        FROM run_cells WHERE run_id = runs.id
    ) AS sums
)
WHERE task_id IN (SELECT id FROM tasks WHERE state NOT IN ('queued', 'running'));

-- The version of Polder that read it. Another may see more in the same shapes.
ALTER TABLE live_states ADD read_by text;
