-- A job's backups are those that its last run tried. One that never succeeded is as old as its first try.
SELECT environment_id::text, extract(epoch FROM now() - min(since))::float8
FROM jobs
JOIN run_cells AS latest
    ON latest.run_id = jobs.last_run_id AND latest.job = jobs.name AND NOT latest.is_of_table,
LATERAL (
    SELECT coalesce(max(started_at) FILTER (WHERE tried.status = 'done'), min(started_at)) AS since
    FROM run_cells AS tried
    JOIN runs ON runs.id = tried.run_id
    JOIN tasks ON tasks.id = runs.task_id
    WHERE tried.location = latest.location AND tried.job = latest.job AND NOT tried.is_of_table
        AND runs.environment_id = jobs.environment_id AND runs.mode = 'run'
) AS tries
WHERE since IS NOT NULL
GROUP BY environment_id
