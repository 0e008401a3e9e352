--
-- PostgreSQL database dump
--



SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE FUNCTION public.are_free(folders text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('places'));
    RETURN NOT EXISTS (
        SELECT FROM tasks, unnest(tasks.places) AS taken, unnest(folders) AS wanted
        WHERE state = 'running' AND (starts_with(taken, wanted) OR starts_with(wanted, taken))
    );
END
$$;


CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.access_periods (
    environment_id uuid NOT NULL,
    object text NOT NULL COLLATE pg_catalog."C",
    since timestamp with time zone NOT NULL,
    until timestamp with time zone,
    holdings text NOT NULL
);


CREATE TABLE public.api_tokens (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    token_hash text NOT NULL,
    scope text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    last_used_at timestamp with time zone
);


CREATE TABLE public.arrivals (
    environment_id uuid NOT NULL,
    revision_id uuid NOT NULL,
    has_succeeded boolean NOT NULL
);


CREATE TABLE public.audit_events (
    sequence bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    actor_id uuid,
    actor_name text NOT NULL,
    action text NOT NULL,
    summary text NOT NULL,
    project_id uuid,
    environment_id uuid,
    plan_id uuid,
    proposal_id uuid,
    details text NOT NULL,
    hash text NOT NULL,
    tables text[] DEFAULT '{}'::text[] NOT NULL,
    CONSTRAINT audit_events_sequence_check CHECK ((sequence > 0))
);


CREATE TABLE public.baselines (
    environment_id uuid NOT NULL,
    object text NOT NULL,
    baseline text NOT NULL
);


CREATE TABLE public.blobs (
    sha256 text NOT NULL,
    content bytea NOT NULL
);


CREATE TABLE public.branches (
    project_id uuid NOT NULL,
    name text NOT NULL,
    git_url text NOT NULL,
    state text NOT NULL,
    head text,
    revision_id uuid,
    forced_to text,
    accepted text
);


CREATE TABLE public.channels (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    host text NOT NULL,
    topics text NOT NULL,
    sealed_secrets bytea NOT NULL
);


CREATE TABLE public.deliveries (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    channel_id uuid NOT NULL,
    notice text NOT NULL,
    state text NOT NULL,
    tries integer NOT NULL,
    error text,
    created_at timestamp with time zone NOT NULL,
    next_try_at timestamp with time zone NOT NULL
);


CREATE TABLE public.environments (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    name text NOT NULL,
    target text NOT NULL,
    connection text NOT NULL,
    observe_only boolean NOT NULL,
    schedule text,
    next_scan_at timestamp with time zone,
    revision_id uuid,
    counts text NOT NULL,
    read_at timestamp with time zone,
    read_revision_id uuid,
    last_scan_id uuid,
    last_plan_id uuid,
    created_at timestamp with time zone NOT NULL,
    storage text DEFAULT '{"roots":[],"backups":null}'::text NOT NULL,
    sealed_secrets bytea,
    run_schedules boolean DEFAULT false NOT NULL,
    stage text DEFAULT '{"kind":"branch"}'::text NOT NULL,
    is_plan_put_off boolean DEFAULT false NOT NULL,
    sealed_login bytea,
    attestation text
);


CREATE TABLE public.evidence (
    id uuid NOT NULL,
    environment_id uuid NOT NULL,
    location text NOT NULL,
    version bigint NOT NULL,
    run text NOT NULL,
    run_id uuid,
    deleted_at timestamp with time zone NOT NULL,
    is_final boolean NOT NULL,
    evidence text NOT NULL
);


CREATE TABLE public.findings (
    id uuid NOT NULL,
    environment_id uuid NOT NULL,
    object text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    difference text NOT NULL,
    origin text NOT NULL,
    not_adoptable text,
    first_seen_at timestamp with time zone NOT NULL,
    last_seen_at timestamp with time zone NOT NULL,
    is_drift boolean DEFAULT true NOT NULL,
    widens_access boolean DEFAULT false NOT NULL,
    attribution text,
    assignee_id uuid,
    snooze text,
    snoozed_until timestamp with time zone
);


CREATE TABLE public.grants (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    environment_id uuid,
    role text NOT NULL,
    user_id uuid,
    group_id uuid,
    CONSTRAINT grants_check CHECK ((num_nonnulls(user_id, group_id) = 1))
);


CREATE TABLE public.group_members (
    group_id uuid NOT NULL,
    user_id uuid NOT NULL
);


CREATE TABLE public.groups (
    id uuid NOT NULL,
    name text NOT NULL,
    claim text,
    is_administrator boolean NOT NULL
);


CREATE TABLE public.holds (
    id uuid NOT NULL,
    environment_id uuid NOT NULL,
    kind text NOT NULL,
    location text NOT NULL,
    label text NOT NULL,
    reason text NOT NULL,
    state text NOT NULL,
    trouble text,
    retry_at timestamp with time zone NOT NULL,
    placed text NOT NULL,
    lifted text,
    lift_reason text,
    plan_id uuid,
    intervention_id uuid
);


CREATE TABLE public.interventions (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    environment_id uuid NOT NULL,
    number integer NOT NULL,
    title text NOT NULL,
    request text NOT NULL,
    aim text NOT NULL,
    status text NOT NULL,
    status_reason text,
    effect text,
    planned text NOT NULL,
    applied text,
    has_begun boolean NOT NULL,
    task_id uuid NOT NULL,
    receipts text DEFAULT '[]'::text NOT NULL
);


CREATE TABLE public.jobs (
    environment_id uuid NOT NULL,
    name text NOT NULL,
    "position" integer NOT NULL,
    job text NOT NULL,
    next_run_at timestamp with time zone,
    last_run_id uuid
);


CREATE TABLE public.kept_repositories (
    project_id uuid NOT NULL,
    bundle bytea NOT NULL
);


CREATE TABLE public.live_states (
    environment_id uuid NOT NULL,
    state text NOT NULL,
    read_by text
);


CREATE TABLE public.network (
    allowed text[] NOT NULL
);


CREATE TABLE public.news (
    user_id uuid NOT NULL,
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    item text NOT NULL
);


CREATE TABLE public.objects (
    environment_id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    kind text,
    state text NOT NULL,
    spec_path text,
    cause text,
    read_at timestamp with time zone NOT NULL,
    counterpart text NOT NULL COLLATE pg_catalog."C",
    schema_name text DEFAULT ''::text NOT NULL,
    owner text,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    shape text,
    likeness text
);


CREATE TABLE public.password_attempts (
    key text NOT NULL,
    count integer NOT NULL,
    forgotten_at timestamp with time zone NOT NULL
);


CREATE TABLE public.plan_contents (
    plan_id uuid NOT NULL,
    plan text NOT NULL,
    unmanaged text NOT NULL,
    checks text NOT NULL,
    checked_at timestamp with time zone,
    replaces text,
    impact text,
    fingerprint text,
    gist text
);


CREATE TABLE public.plan_merges (
    plan_id uuid NOT NULL,
    comparison text NOT NULL
);


CREATE TABLE public.plans (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    environment_id uuid NOT NULL,
    revision_id uuid NOT NULL,
    connection text NOT NULL,
    number integer NOT NULL,
    purpose text NOT NULL,
    status text NOT NULL,
    status_reason text,
    overtaken text,
    hash text,
    risk text,
    step_counts text NOT NULL,
    planned text NOT NULL,
    applied text,
    authors text DEFAULT '[]'::text NOT NULL,
    waits_for_person text,
    apply_at timestamp with time zone,
    scheduled text
);


CREATE TABLE public.policies (
    environment_id uuid NOT NULL,
    policy text NOT NULL,
    version integer NOT NULL,
    changed text NOT NULL
);


CREATE TABLE public.projects (
    id uuid NOT NULL,
    name text NOT NULL,
    git_url text NOT NULL,
    branch text NOT NULL,
    subfolder text,
    sealed_token bytea,
    latest_revision_id uuid,
    last_sync_id uuid,
    created_at timestamp with time zone NOT NULL,
    deploy_key text,
    sealed_deploy_key bytea,
    host_keys text DEFAULT '[]'::text NOT NULL,
    forge text,
    forge_error text,
    polder_origin text,
    sealed_webhook_secret bytea,
    last_delivery_at timestamp with time zone,
    poll_seconds integer,
    next_poll_at timestamp with time zone,
    last_poll_digest text
);


CREATE TABLE public.proposals (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    environment_id uuid NOT NULL,
    revision_id uuid NOT NULL,
    source text NOT NULL,
    title text NOT NULL,
    status text NOT NULL,
    status_reason text,
    branch text NOT NULL,
    commit text,
    created text NOT NULL,
    export text,
    task_id uuid,
    files text NOT NULL,
    notes text NOT NULL,
    author_email text,
    adopted text,
    outside_changes text DEFAULT '[]'::text NOT NULL,
    pull_request_id uuid
);


CREATE TABLE public.pull_request_previews (
    pull_request_id uuid NOT NULL,
    content text NOT NULL,
    comment text
);


CREATE TABLE public.pull_requests (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    number bigint NOT NULL,
    url text NOT NULL,
    title text NOT NULL,
    author text NOT NULL,
    state text NOT NULL,
    base_branch text NOT NULL,
    head_branch text NOT NULL,
    head_commit text NOT NULL,
    from_fork boolean NOT NULL,
    asked_for text,
    task_id uuid,
    verdict text,
    risk text,
    revision_id uuid
);


CREATE TABLE public.remarks (
    id uuid NOT NULL,
    matter_id uuid NOT NULL,
    kind text NOT NULL,
    user_id uuid NOT NULL,
    user_name text NOT NULL,
    by_token boolean DEFAULT false NOT NULL,
    hash text NOT NULL,
    text text DEFAULT ''::text NOT NULL,
    step integer,
    at timestamp with time zone NOT NULL
);


CREATE TABLE public.requests (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    environment_id uuid NOT NULL,
    topic text NOT NULL,
    title text NOT NULL,
    wish text NOT NULL,
    authors text NOT NULL,
    asked text NOT NULL,
    status text NOT NULL,
    status_reason text
);


CREATE TABLE public.revision_files (
    revision_id uuid NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    blob_sha256 text NOT NULL,
    bytes bigint NOT NULL
);


CREATE TABLE public.revisions (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    commit text NOT NULL,
    subfolder text,
    subject text NOT NULL,
    author text NOT NULL,
    committed_at timestamp with time zone NOT NULL,
    synced_at timestamp with time zone NOT NULL,
    project_file text,
    folders text NOT NULL,
    targets text NOT NULL,
    errors integer NOT NULL,
    warnings integer NOT NULL,
    problems text NOT NULL,
    branch text NOT NULL,
    commits text DEFAULT '[]'::text NOT NULL
);


CREATE TABLE public.run_cells (
    run_id uuid NOT NULL,
    job text NOT NULL COLLATE pg_catalog."C",
    location text NOT NULL COLLATE pg_catalog."C",
    rule integer NOT NULL,
    cell text NOT NULL,
    status text NOT NULL,
    is_of_table boolean NOT NULL,
    version bigint,
    files bigint,
    bytes bigint,
    rows_deleted bigint NOT NULL,
    files_compacted bigint NOT NULL,
    files_deleted bigint NOT NULL,
    bytes_freed bigint NOT NULL,
    bytes_backed_up bigint NOT NULL
);


CREATE TABLE public.runs (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    environment_id uuid NOT NULL,
    revision_id uuid NOT NULL,
    number integer NOT NULL,
    mode text NOT NULL,
    lake text NOT NULL,
    job_names text[] NOT NULL,
    jobs text NOT NULL,
    warnings text NOT NULL,
    requested text NOT NULL,
    overtaken text,
    task_id uuid NOT NULL,
    totals text
);


CREATE TABLE public.scans (
    id uuid NOT NULL,
    environment_id uuid NOT NULL,
    task_id uuid NOT NULL,
    counts text
);


CREATE TABLE public.seaql_migrations (
    version character varying NOT NULL,
    applied_at bigint NOT NULL
);


CREATE TABLE public.sessions (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    refresh_token_hash text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    by_password boolean DEFAULT true NOT NULL
);


CREATE TABLE public.sign_in_settings (
    id uuid NOT NULL,
    passwords boolean NOT NULL,
    provider text,
    sealed_client_secret bytea
);


CREATE TABLE public.sso_attempts (
    state text NOT NULL,
    joining_user_id uuid,
    link_hash text,
    session_id uuid,
    return_to text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE public.step_runs (
    plan_id uuid NOT NULL,
    step integer NOT NULL,
    record text NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone
);


CREATE TABLE public.task_log_lines (
    task_id uuid NOT NULL,
    sequence bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    text text NOT NULL
);


ALTER TABLE public.task_log_lines ALTER COLUMN sequence ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.task_log_lines_sequence_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.tasks (
    id uuid NOT NULL,
    kind text NOT NULL,
    state text NOT NULL,
    exclusive_key text,
    attempt integer DEFAULT 0 NOT NULL,
    lost_attempts integer DEFAULT 0 NOT NULL,
    lease_expires_at timestamp with time zone,
    cancel_requested boolean DEFAULT false NOT NULL,
    progress text,
    error text,
    project_id uuid NOT NULL,
    environment_id uuid,
    plan_id uuid,
    proposal_id uuid,
    requested_by text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    places text[] DEFAULT '{}'::text[] NOT NULL,
    run_id uuid,
    intervention_id uuid
);


CREATE TABLE public.users (
    id uuid NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    password_hash text,
    is_administrator boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    kind text DEFAULT 'person'::text NOT NULL,
    email_confirmed boolean DEFAULT true NOT NULL,
    sso_issuer text,
    sso_subject text,
    last_sign_in_at timestamp with time zone,
    deactivated_at timestamp with time zone
);


CREATE TABLE public.welcome_links (
    user_id uuid NOT NULL,
    token_hash text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


COPY public.access_periods (environment_id, object, since, until, holdings) FROM stdin;
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	dev.iot	2027-01-01 02:21:38.391229+00	\N	{"owner":null,"grants":{},"unexpected":{}}
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	dev.iot.readings	2027-01-01 02:21:38.391229+00	\N	{"owner":null,"grants":{"analysts":["SELECT"]},"unexpected":{}}
01a2cf0d-878c-7328-bf4e-bfb157ffb762	main.iot	2027-01-01 02:21:40.310318+00	\N	{"owner":null,"grants":{},"unexpected":{}}
01a2cf0d-878c-7328-bf4e-bfb157ffb762	main.iot.levels	2027-01-01 02:21:40.310318+00	\N	{"owner":null,"grants":{},"unexpected":{}}
\.


COPY public.api_tokens (id, user_id, name, token_hash, scope, created_at, expires_at, last_used_at) FROM stdin;
01a2cf0d-84e8-7327-888f-e7aa174bdfe3	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Reports	6e31d9c63565c3f495c0598ae47fbdf0defd1aa61b3cccd6645b0c4a34a92abb	{"roles":["viewer"],"project_id":null,"environment_id":null}	2027-01-01 02:21:39.432352+00	2027-01-02 02:21:39.432352+00	\N
\.


COPY public.arrivals (environment_id, revision_id, has_succeeded) FROM stdin;
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7fa2-775f-a6c6-37c094b6193a	t
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-831e-73a1-9028-a0b3c1093028	t
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-852f-7602-804a-0ac0e6a84bff	t
01a2cf0d-878c-7328-bf4e-bfb157ffb762	01a2cf0d-8786-70e0-8702-83ca5d948e5d	f
01a2cf0d-878c-7328-bf4e-bfb157ffb762	01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0	f
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8939-75e7-b514-a29be742c558	f
\.


COPY public.audit_events (sequence, at, actor_id, actor_name, action, summary, project_id, environment_id, plan_id, proposal_id, details, hash, tables) FROM stdin;
1	2027-01-01 02:21:37.861634+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	user_created	became the first administrator	\N	\N	\N	\N	{"after":{"email":"admin@example.com","email_confirmed":true,"has_password":true,"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","is_administrator":true,"kind":"person","name":"Admin","sso_issuer":null,"sso_subject":null,"state":"active"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	48807c03c1d59bdc629aafaf6083dbd484471c76be926d25e61cb5d83d5e0c96	{}
2	2027-01-01 02:21:37.862707+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	signed_in	signed in	\N	\N	\N	\N	{"address":"127.0.0.1","method":"password","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	312a2ee7c7894284fee9899698ee03cc324353057344490095d821651c0ce966	{}
3	2027-01-01 02:21:37.942454+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	project_created	created the project Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"branch":"main","git_url":"/tmp/polder-release/specs","has_token":false,"name":"Sensors","subfolder":null},"before":null,"branch":"main","git_url":"/tmp/polder-release/specs","has_token":false,"name":"Sensors","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"subfolder":null}	b8dd13ce09a095ea91c740f71cdad3c3ea148b90491cd568af49b732c1ec45df	{}
4	2027-01-01 02:21:38.096952+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_synced	synced Sensors to b1db640	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"forced_to":null,"head":"b1db640b3634c01b0d477f999b750f3030f80ac3","name":"main","revision_id":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","state":"followed"},"before":{"forced_to":null,"head":null,"name":"main","revision_id":null,"state":"followed"},"branch":"main","commit":"b1db640b3634c01b0d477f999b750f3030f80ac3","errors":0,"origin":{"machine":"vm"},"revision":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a"}	80a6fbe15707d376d0a2fd29ea6048bb8d2f7f222ba1b13a4e25c7497bdb3a21	{}
5	2027-01-01 02:21:38.156264+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	environment_created	created the environment dev in Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"connection":{"kind":"lake","path":"/tmp/polder-release/lake"},"name":"dev","observe_only":false,"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"},"before":null,"connection":{"kind":"lake","path":"/tmp/polder-release/lake"},"name":"dev","observe_only":false,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"}	f0396902c0e5a8f5ca4d3d24833e50e750381e6339a84192d67c6653f973268c	{}
6	2027-01-01 02:21:38.171745+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	plan_requested	asked for plan 1 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	\N	{"hash":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","risk":null}	f398e86896d1caae8192f7e9eacd467091580d9448395d3645379d4d91783a92	{}
7	2027-01-01 02:21:38.233752+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	planned	made plan 1 in dev, with 3 steps	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"machine":"vm"},"revision":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","risk":"meta","tables":["dev.iot","dev.iot.readings"]}	7671f7100dace26d0666fe9588cf4601d59ed1a13b537a9c74f2d230cdaedc77	{dev.iot,dev.iot.readings}
8	2027-01-01 02:21:38.234321+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	approval_requested	asked for approval of plan 1 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"machine":"vm"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/plans/01a2cf0d-7ff6-7353-beb2-574ef2aeb55f","revision":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","risk":"meta","still_needed":"It needs 1 approval."}	110a84a9fc1e70c964e5cae4805fd2fabd1a4e0dfc7a92b2bd0ad1dca472ad4b	{}
9	2027-01-01 02:21:38.311327+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	approved	approved plan 1 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	\N	{"after":{"status":"approved"},"before":{"status":"awaiting_approval"},"hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/plans/01a2cf0d-7ff6-7353-beb2-574ef2aeb55f","revision":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","risk":"meta","still_needed":null}	0d9abe4f7ed059fc775e8d4be28e73b67e7a43632aa029e44110758d3002c896	{}
10	2027-01-01 02:21:38.331932+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	apply_requested	started the apply of plan 1 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	\N	{"after":{"status":"applying"},"approvals":[{"at":"2027-01-01T02:21:38.308513Z","by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}}],"before":{"status":"approved"},"hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"overridden":false,"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/plans/01a2cf0d-7ff6-7353-beb2-574ef2aeb55f","revision":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","risk":"meta"}	70b03faf26de84e175fce9ada904d1488002f84b15ae13d6b7f15a895672779a	{}
11	2027-01-01 02:21:38.420617+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	applied	applied plan 1 in dev, with 3 steps	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	\N	{"after":{"status":"applied","versions":{"dev.iot":null,"dev.iot.readings":0}},"approvals":[{"at":"2027-01-01T02:21:38.308513Z","by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}}],"before":{"status":"applying","versions":{"dev.iot":null,"dev.iot.readings":null}},"commit":"b1db640b3634c01b0d477f999b750f3030f80ac3","hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"machine":"vm"},"overridden":false,"revision":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","risk":"meta","statement_ids":[],"statements":["CREATE SCHEMA IF NOT EXISTS `dev`.`iot`","CREATE TABLE IF NOT EXISTS `dev`.`iot`.`readings` (\\n  `reading_id` BIGINT NOT NULL,\\n  `taken_at` TIMESTAMP,\\n  `value` DOUBLE,\\n  CONSTRAINT `readings_pk` PRIMARY KEY (`reading_id`)\\n)\\nUSING DELTA\\nCLUSTER BY (`taken_at`)\\nCOMMENT 'Each measurement, as it arrived'\\nTBLPROPERTIES (\\n  'deltaplan.managed' = 'true'\\n)","GRANT SELECT ON TABLE `dev`.`iot`.`readings` TO `analysts`"],"tables":["dev.iot","dev.iot.readings"]}	6008b696ba8be0b27a056df5a7c2feea0a3feeb9fb6f39fcfe15670299482bae	{dev.iot,dev.iot.readings}
12	2027-01-01 02:21:38.467875+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scan_requested	asked for a scan of dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	9c72124fd3c7a2dc282079749ecfa21d91c6f20d6ab0be4b2bda5dc050ad7385	{}
13	2027-01-01 02:21:38.497801+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scanned	scanned dev: 1 in sync	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	23ddbe815bec8a38490df1c3555d3676ed361e82ae6210d152efb9ef92542b3c	{}
14	2027-01-01 02:21:38.635641+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scan_requested	asked for a scan of dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	c0de9d8bcf497c1dbd35672cfe3b89460fc51472afbd62ce2fb6fe4f700244c9	{}
15	2027-01-01 02:21:38.70621+00	\N	Polder	drift_found	found 1 change made outside it to dev.iot.readings in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"findings":["dev.iot.readings: column sensor was added"],"origin":{"machine":"vm"},"tables":["dev.iot.readings"]}	5dd61c21e95550b906cd011a90798d855fe9744a168fe96aa3f3e30a1feb1fa0	{dev.iot.readings}
16	2027-01-01 02:21:38.706773+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scanned	scanned dev: 1 drifted	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"drifted":1,"in_sync":0,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":1,"in_sync":0,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	2d6c2bd84ad0cdf638c113f31a40a426ce7e73da6920d423965216fc3092962f	{}
64	2027-01-01 02:21:40.138761+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	imported	imported 1 spec from main.iot in dev	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	01a2cf0d-8790-729d-9491-0f9f21108521	{"files":["tables/iot/levels.yml"],"origin":{"machine":"vm"}}	b2be194e28a89c751b3a7477068d4edd5f60483e14de8bebc7ce29d9294d1b1e	{}
69	2027-01-01 02:21:40.327584+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scanned	scanned dev: 1 in sync	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":0,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	91d023a61b27e3f76664744eba3176f91f926572cf2543abc7036c8d84c56cca	{}
17	2027-01-01 02:21:38.78644+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	adopted	adopted 1 finding into tables/readings.yml	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	01a2cf0d-825f-750e-be11-1be96839dbb3	{"files":["tables/readings.yml"],"findings":["01a2cf0d-820a-7240-8c6d-9a1e74d567ac"],"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	9cd7bf3ea1019605e7a338dddcf8911badefc1a095c1a0d85f67362ffc4c970e	{}
18	2027-01-01 02:21:38.800884+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	export_requested	asked for an export to the branch polder/adopt-20270101-39dbb3	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	01a2cf0d-825f-750e-be11-1be96839dbb3	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	c74f68d35ddcdf46de897074e537d0a21b8723974e3bfce5feb5b80538d8448e	{}
19	2027-01-01 02:21:38.874221+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	exported	exported 1 file to the branch polder/adopt-20270101-39dbb3	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	01a2cf0d-825f-750e-be11-1be96839dbb3	{"branch":"polder/adopt-20270101-39dbb3","commit":"7d900f0965cc33dbfbb63229e9cbfee524864e1e","files":["tables/readings.yml"],"origin":{"machine":"vm"},"url":null}	c8089f7ed894f6efa174fb67751be10ef223d166b107e93c7020166c370c8e2b	{}
25	2027-01-01 02:21:39.095466+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scanned	scanned dev: 1 in sync	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	c2fdf5f03b3c91dbad485e9170d2bd55184cd68fa856c002bc9ac4793237a5f3	{}
29	2027-01-01 02:21:39.29457+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	channel_tested	tested the channel Hook	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"channel":"01a2cf0d-842c-77b0-9980-f8cdcbcecc49","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"state":"delivered"}	63815d96e4511b363a7b5fc8bfbd6160e05e2f59045c59ee091ad898a0cc5343	{}
31	2027-01-01 02:21:39.331072+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	project_changed	changed the automation of Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"deploy_key":null,"forge":null,"has_webhook_secret":true,"host_keys":[],"last_delivery_at":null,"poll_seconds":null,"uses_ssh":false,"webhook_path":"/api/v1/auth/webhooks/01a2cf0d-7f10-73d8-8e7a-ec7a53163158"},"before":{"deploy_key":null,"forge":null,"has_webhook_secret":false,"host_keys":[],"last_delivery_at":null,"poll_seconds":null,"uses_ssh":false,"webhook_path":"/api/v1/auth/webhooks/01a2cf0d-7f10-73d8-8e7a-ec7a53163158"},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"token_changed":false,"webhook_secret_changed":true}	6354f9f4dcec34449c88936888f459a55e60c240ee71430e5b479a0a2b114e35	{}
43	2027-01-01 02:21:39.434045+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	token_created	made the token Reports for Admin	\N	\N	\N	\N	{"after":{"created_at":"2027-01-01T02:21:39.432352882Z","expires_at":"2027-01-02T02:21:39.432352882Z","id":"01a2cf0d-84e8-7327-888f-e7aa174bdfe3","last_used_at":null,"name":"Reports","scope":{"environment_id":null,"project_id":null,"roles":["viewer"]}},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	f62033f55b5e700b984015b6c5eb832af5b015b02da1dea4785a5f29d805d127	{}
58	2027-01-01 02:21:40.026857+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	intervened	applied intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"status":"applied"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"approvals":[{"at":"2027-01-01T02:21:39.978203Z","by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}}],"before":{"status":"applying"},"hash":"33b27ea48a5954c395642cdaa272a0eb7cc17aed79402b8d5b533abb7911f652","intervention":"01a2cf0d-86b3-7527-af9a-919549f342c6","origin":{"machine":"vm"},"overridden":false,"tables":["restored/events"]}	6ac21468da8eb7af03076a234b589fb07d3d563c6f542715a06a983dca3b37c1	{restored/events}
73	2027-01-01 02:21:40.469786+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	findings_assigned	assigned 1 finding in dev to Admin	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"after":{"main.iot.levels: column station":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70"},"before":{"main.iot.levels: column station":null},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"tables":["main.iot.levels"]}	c708546ce010fcd8faabf510763649292daa79ef9d736ecbf3c954a1b942d230	{main.iot.levels}
74	2027-01-01 02:21:40.49412+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	sync_requested	asked for a sync of Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	545b575fdf8b77a86f05b1a857a3ce9e3a80651c74d7722bbb9baba46dce58d0	{}
75	2027-01-01 02:21:40.569564+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_synced	synced Sensors to 963aafd	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"forced_to":null,"head":"963aafd7ebf325895ca5f0899f488d148f9f2602","name":"main","revision_id":"01a2cf0d-8939-75e7-b514-a29be742c558","state":"followed"},"before":{"forced_to":null,"head":"049be10d01ea4e688651929e0d263cd1bbac0265","name":"main","revision_id":"01a2cf0d-852f-7602-804a-0ac0e6a84bff","state":"followed"},"branch":"main","commit":"963aafd7ebf325895ca5f0899f488d148f9f2602","errors":0,"origin":{"machine":"vm"},"revision":"01a2cf0d-8939-75e7-b514-a29be742c558"}	2ad8ed560cd7b58f9777f563e749a6bbcd8f9ccc8c1e391ba3e82ad144744272	{}
76	2027-01-01 02:21:40.570027+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_moved	moved dev to 963aafd	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"revision":"01a2cf0d-8939-75e7-b514-a29be742c558"},"before":{"revision":"01a2cf0d-852f-7602-804a-0ac0e6a84bff"},"from":"01a2cf0d-852f-7602-804a-0ac0e6a84bff","origin":{"machine":"vm"},"to":"01a2cf0d-8939-75e7-b514-a29be742c558"}	b0c05de167702f7167fd06e7ccc3af05e91fad505b359c5f7f8b957175338a76	{}
77	2027-01-01 02:21:40.570312+00	\N	Polder	plan_requested	asked for plan 4 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8955-7305-a867-6cfce2d3f437	\N	{"hash":null,"origin":{"machine":"vm"},"revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":null}	da7ae9cf8a93f29cdd76886ec30a86e2e088cbfd60d285d15f3734cf64b8d5b0	{}
87	2027-01-01 02:21:40.898412+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	request_made	made a request in dev: Loosen the policy	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"kind":"policy","loosenings":["Fewer approvals for loosening the policy: 0 instead of 1."],"policy":{"applies_by_itself":null,"approval_hours":null,"authors_may_approve":true,"freezes":[],"new_tables_wait":false,"overriders":"administrators","quorums":{"deleting_rules":{"approvals":0,"groups":[]},"destructive":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":0,"groups":[]},"masks":{"approvals":0,"groups":[]},"meta":{"approvals":1,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"rewrite":{"approvals":1,"groups":[]}},"tokens_may_approve":false},"version":1},"before":null,"hash":"3b03450e88c05c47ecb6e7b360e05bd92d252cd663a79702518fccdc82efbcea","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/requests/01a2cf0d-8a9d-7469-9749-f40652e144fb","request":"01a2cf0d-8a9d-7469-9749-f40652e144fb"}	97e68ad5e542ce2a0ddbe3a09d8283966af8c14bb8764cd919f82ed3732a2cc6	{}
20	2027-01-01 02:21:38.939158+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	sync_requested	asked for a sync of Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	b14a46cd1cd10093874cccdef1fcab205bda83b537619560bff78a506a3941d5	{}
21	2027-01-01 02:21:39.003257+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_synced	synced Sensors to 7d900f0	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"forced_to":null,"head":"7d900f0965cc33dbfbb63229e9cbfee524864e1e","name":"main","revision_id":"01a2cf0d-831e-73a1-9028-a0b3c1093028","state":"followed"},"before":{"forced_to":null,"head":"b1db640b3634c01b0d477f999b750f3030f80ac3","name":"main","revision_id":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","state":"followed"},"branch":"main","commit":"7d900f0965cc33dbfbb63229e9cbfee524864e1e","errors":0,"origin":{"machine":"vm"},"revision":"01a2cf0d-831e-73a1-9028-a0b3c1093028"}	09eb746875e524b60ba92d9edbd69433f088ad149f25284d0bbf7d8640c13cf0	{}
22	2027-01-01 02:21:39.00387+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_moved	moved dev to 7d900f0	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"revision":"01a2cf0d-831e-73a1-9028-a0b3c1093028"},"before":{"revision":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a"},"from":"01a2cf0d-7fa2-775f-a6c6-37c094b6193a","origin":{"machine":"vm"},"to":"01a2cf0d-831e-73a1-9028-a0b3c1093028"}	ad85a0e15d8cec84b93118b73ae9631cd4f0da885b90fefd9d7b3736a20fb66e	{}
23	2027-01-01 02:21:39.030574+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scanned	scanned dev: 1 in sync	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":1,"in_sync":0,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	b5c07e48cc819f5cc80afbeba44c87b1c31f564ebcf88ec32d30a34a0ca45ab8	{}
24	2027-01-01 02:21:39.069708+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scan_requested	asked for a scan of dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	18508e6fdfbbebc20b2c32b63d907a17631289efc871eaed5f9db4b374a802a4	{}
30	2027-01-01 02:21:39.319071+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	environment_changed	changed the environment dev in Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"connection":{"kind":"lake","path":"/tmp/polder-release/lake"},"name":"dev","observe_only":false,"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":{"kind":"folder","root":{"credential":null,"endpoint":null,"location":"/tmp/polder-release/backups","region":null}},"roots":[{"credential":"access_key","endpoint":"http://127.0.0.1:36633","location":"s3://archive/","region":null}]},"target":"dev"},"before":{"connection":{"kind":"lake","path":"/tmp/polder-release/lake"},"name":"dev","observe_only":false,"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	657740a97606b0404dda5c1450345aa5f133f3522d2fdd93f5647571771e1388	{}
32	2027-01-01 02:21:39.340518+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	network_changed	changed the private networks that Polder may reach	\N	\N	\N	\N	{"after":{"allowed":["127.0.0.1"]},"before":{"allowed":[]},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	b8f65af9555897969b0b7770e56d9a8846913a673d30369af8c521e60ce50041	{}
44	2027-01-01 02:21:39.460457+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	sync_requested	asked for a sync of Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	db7f3d4898701e3ce067929fdc65418ca898bed6cb01f3515359d2fe00f9048a	{}
59	2027-01-01 02:21:40.046998+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scanned	scanned dev: 1 in sync	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	fd985be9422693c6418c78e32f8ce9b50c50f8737ca19de33689632fee2df3f8	{}
65	2027-01-01 02:21:40.187975+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	export_requested	asked for an export to the branch main	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	01a2cf0d-8790-729d-9491-0f9f21108521	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	e517ebf1e81105cfcaf2381ff2a0b98fc2767c6e4c56490373bfb788fcc4cdf8	{}
71	2027-01-01 02:21:40.439883+00	\N	Polder	drift_found	found 1 change made outside it to main.iot.levels in dev	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"findings":["main.iot.levels: column station was added"],"origin":{"machine":"vm"},"tables":["main.iot.levels"]}	d088928fa77602ec31ab0b633560207ae3e4fb31d9bb42abcd8605148818737f	{main.iot.levels}
72	2027-01-01 02:21:40.440398+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scanned	scanned dev: 1 drifted	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"after":{"drifted":1,"in_sync":0,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":1,"in_sync":0,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	e2a128d6d05c7551cb0d2cc2cebe7ed60a7c50855edb2a4a56f58fbc11fa9c2d	{}
80	2027-01-01 02:21:40.723931+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	plan_requested	asked for plan 5 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	\N	{"hash":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":null}	54d0ec8b148362d5448a6e77e884603aac5364c5530334b7b6399651c3497e2a	{}
84	2027-01-01 02:21:40.803243+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	commented	commented on plan 5 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	\N	{"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/plans/01a2cf0d-89f1-74cc-b4e5-c1377fd5113a","revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":"meta","step":null,"text":"To be applied by a later release."}	4d3a6d285193c5b2b9ef59be1b0f102a1f04959420440dd538217b41b3bde19e	{}
26	2027-01-01 02:21:39.152625+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	plan_requested	asked for plan 2 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-83cd-71df-8c86-01a62ea80aa6	\N	{"hash":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2cf0d-831e-73a1-9028-a0b3c1093028","risk":null}	f79fa000ffffef5b5bb69a07f3b22d6070936d05a153c2b56f5d901ebf5478c2	{}
33	2027-01-01 02:21:39.356065+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	user_created	invited invited@example.com	\N	\N	\N	\N	{"after":{"email":"invited@example.com","email_confirmed":true,"has_password":false,"id":"01a2cf0d-8496-7330-a1f2-d31b65718cbc","is_administrator":false,"kind":"person","name":"Invited","sso_issuer":null,"sso_subject":null,"state":"invited"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	68d2a035046ebd316842aed52aa571cc46885b720fda349fa98a5b8e47bef8d0	{}
34	2027-01-01 02:21:39.3566+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	link_created	made an invitation link for invited@example.com	\N	\N	\N	\N	{"after":{"expires_at":"2027-01-08T02:21:39.353616266Z","person":"01a2cf0d-8496-7330-a1f2-d31b65718cbc"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	351f09ec0285337c9b3865612438e257f53826f9bf8471e94956dae0a37585df	{}
37	2027-01-01 02:21:39.39606+00	01a2cf0d-84a0-751d-9795-d8612e5d6353	Approver	password_changed	chose a password through a link	\N	\N	\N	\N	{"after":{"email":"approver@example.com","email_confirmed":true,"has_password":true,"id":"01a2cf0d-84a0-751d-9795-d8612e5d6353","is_administrator":false,"kind":"person","name":"Approver","sso_issuer":null,"sso_subject":null,"state":"active"},"before":{"email":"approver@example.com","email_confirmed":true,"has_password":false,"id":"01a2cf0d-84a0-751d-9795-d8612e5d6353","is_administrator":false,"kind":"person","name":"Approver","sso_issuer":null,"sso_subject":null,"state":"invited"},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	03dabd759f038d4372cf67c6669229c60a69b6a0bbf5f74407df412d87686e54	{}
38	2027-01-01 02:21:39.396672+00	01a2cf0d-84a0-751d-9795-d8612e5d6353	Approver	signed_in	signed in	\N	\N	\N	\N	{"address":"127.0.0.1","method":"password","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	bff749b649375c678c0da79b5de0ad8b143f8786362802ac22035f4b7bae70fa	{}
40	2027-01-01 02:21:39.412046+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	group_created	created the group Platform	\N	\N	\N	\N	{"after":{"claim":null,"id":"01a2cf0d-84cf-750c-b24f-c344ac2a1fef","is_administrator":false,"members":[{"id":"01a2cf0d-84a0-751d-9795-d8612e5d6353","name":"Approver"}],"name":"Platform"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	01490a060756db662b83b708bac350cff70e5c1d9e935589a65fce637086dd43	{}
41	2027-01-01 02:21:39.420657+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	role_given	gave Platform the role approver in Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"environment_id":null,"id":"01a2cf0d-84d9-7409-bd81-ed0b3a74be1e","name":"Platform","project_id":"01a2cf0d-7f10-73d8-8e7a-ec7a53163158","role":"approver","to":{"group":"01a2cf0d-84cf-750c-b24f-c344ac2a1fef"}},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	303f7ee838a3ed5d226acae1abc10947fb1bc0a8cc38c9a8f5e0bbbcde6ad9d5	{}
42	2027-01-01 02:21:39.428063+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	role_given	gave Pipeline the role operator in Sensors	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"environment_id":null,"id":"01a2cf0d-84e1-70ec-be9d-c4e4e13eeef7","name":"Pipeline","project_id":"01a2cf0d-7f10-73d8-8e7a-ec7a53163158","role":"operator","to":{"person":"01a2cf0d-84c9-727f-a2f7-5e7f73ab1efc"}},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	e39e26da65781c0f3cd4c8069c6a87589f91ca2e66d18eb9ef8fee10ebf5c79c	{}
49	2027-01-01 02:21:39.59704+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	hold_placed	placed a legal hold on raw/held in dev: An inquiry	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"is_held":true},"before":{"is_held":false},"hold":"01a2cf0d-8584-71bf-aa5b-0915f934d3e5","intervention":null,"kind":"legal","location":"/tmp/polder-release/lake/raw/held","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"tables":["raw/held"]}	f669c87b8451b1752639edd63402e8c9001a7ab664f980dd224a0e2f3d65ee36	{raw/held}
51	2027-01-01 02:21:39.754291+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	run_requested	asked for run 2 of nightly in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"jobs":["nightly"],"mode":"run","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2cf0d-852f-7602-804a-0ac0e6a84bff","run":"01a2cf0d-8622-70cb-bd85-851264df403a"}	ba6002630a6918f8e83421adf1448b7b5386826092a64afe550a6024aa460ca7	{}
53	2027-01-01 02:21:39.894066+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	intervention_requested	asked for intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"hash":null,"intervention":"01a2cf0d-86b3-7527-af9a-919549f342c6","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	9ebc15a875597bd59896000d08d5e76e8bfabc9bc79fc66c83938ef0535c7168	{}
27	2027-01-01 02:21:39.191397+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	planned	made plan 2 in dev, with 0 steps	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-83cd-71df-8c86-01a62ea80aa6	\N	{"after":{"status":"empty"},"before":{"status":"planning"},"hash":"59c2a960128a4c8263d85a09515a9be1e36edfcece5bcce76e1ea04f5b6dd067","origin":{"machine":"vm"},"revision":"01a2cf0d-831e-73a1-9028-a0b3c1093028","risk":null}	a1ce49055a8c4798b7f8cf6e82b98ae290dad7c947ccc186f47b4642cb51473b	{}
66	2027-01-01 02:21:40.242553+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	exported	exported 1 file to the branch main	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	01a2cf0d-8790-729d-9491-0f9f21108521	{"branch":"main","commit":"d075dd0d853935ec004d6cd5f6f068fb3a66db76","files":["tables/iot/levels.yml"],"origin":{"machine":"vm"},"url":null}	a0ae1a5e7097821afb59752a2e0479054617fa58083d501068a7cfc39ac80272	{}
78	2027-01-01 02:21:40.633593+00	\N	Polder	planned	made plan 4 in dev, with 2 steps	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8955-7305-a867-6cfce2d3f437	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":"meta","tables":["dev.iot.readings","dev.iot.sites"]}	3eb1ef56049d0e224c38666299a544392ea4db86dbd4227cb166e1b44e784e27	{dev.iot.readings,dev.iot.sites}
79	2027-01-01 02:21:40.634064+00	\N	Polder	approval_requested	asked for approval of plan 4 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8955-7305-a867-6cfce2d3f437	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/plans/01a2cf0d-8955-7305-a867-6cfce2d3f437","revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":"meta","still_needed":"It needs 1 approval."}	591fb42d3b156334f6d4e2761b1b80b91b5d28f7e0e8fdd3ebe1a2d9e64caf1a	{}
81	2027-01-01 02:21:40.783452+00	\N	Polder	plan_discarded	discarded plan 4 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8955-7305-a867-6cfce2d3f437	\N	{"after":{"status":"discarded"},"before":{"status":"awaiting_approval"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":"meta"}	1d047dd9fd8990f798121a84a8c861ffe56809b0a516e5ecf3d385d5a1165112	{}
82	2027-01-01 02:21:40.783891+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	planned	made plan 5 in dev, with 2 steps	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":"meta","tables":["dev.iot.readings","dev.iot.sites"]}	c81b2097d245a6cc555ba904bb5d03643c1f3dd2dfbd4661ca46a9f097772e6b	{dev.iot.readings,dev.iot.sites}
83	2027-01-01 02:21:40.784277+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	approval_requested	asked for approval of plan 5 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/plans/01a2cf0d-89f1-74cc-b4e5-c1377fd5113a","revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":"meta","still_needed":"It needs 1 approval."}	31d602b306a6f9af52dd76d0751559dcc38e0d4a3072de170256f62c7c788397	{}
28	2027-01-01 02:21:39.247178+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	channel_created	added the channel Hook	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"host":"127.0.0.1","id":"01a2cf0d-842c-77b0-9980-f8cdcbcecc49","kind":"webhook","name":"Hook","project_id":"01a2cf0d-7f10-73d8-8e7a-ec7a53163158","topics":[]},"before":null,"channel":"01a2cf0d-842c-77b0-9980-f8cdcbcecc49","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	dd4a34826f57c0e0adf97779b5d79a5cf99b0d9f13bc509195d13bf55ad12add	{}
35	2027-01-01 02:21:39.366217+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	user_created	invited approver@example.com	\N	\N	\N	\N	{"after":{"email":"approver@example.com","email_confirmed":true,"has_password":false,"id":"01a2cf0d-84a0-751d-9795-d8612e5d6353","is_administrator":false,"kind":"person","name":"Approver","sso_issuer":null,"sso_subject":null,"state":"invited"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	e887e5cf5e1bb0cffb69ac9feaa238e221499d2a39fc34db936967ab54013898	{}
36	2027-01-01 02:21:39.366674+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	link_created	made an invitation link for approver@example.com	\N	\N	\N	\N	{"after":{"expires_at":"2027-01-08T02:21:39.362427920Z","person":"01a2cf0d-84a0-751d-9795-d8612e5d6353"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	e208862850f316362795de806e639fdd7b3b2409284bcb3842780bf2d64880ea	{}
39	2027-01-01 02:21:39.402732+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	user_created	created the service account Pipeline	\N	\N	\N	\N	{"after":{"email":"01a2cf0d-84c9-727f-a2f7-5e7f73ab1efc@service.invalid","email_confirmed":true,"has_password":false,"id":"01a2cf0d-84c9-727f-a2f7-5e7f73ab1efc","is_administrator":false,"kind":"service","name":"Pipeline","sso_issuer":null,"sso_subject":null,"state":"active"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	3028b6d961ff9a8a569450a6cc72c4111493725bb5264bf5347f511b685991ee	{}
50	2027-01-01 02:21:39.614878+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	run_requested	asked for preview 1 of nightly in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"jobs":["nightly"],"mode":"preview","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2cf0d-852f-7602-804a-0ac0e6a84bff","run":"01a2cf0d-8598-7423-9859-90ebf057b2b7"}	677d394024701e1f67e8a6ce59c5a3ae6f62837787da0ead9cf35de16cf9b3b5	{}
56	2027-01-01 02:21:39.979897+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	approved	approved intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"status":"approved"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"before":{"status":"awaiting_approval"},"hash":"33b27ea48a5954c395642cdaa272a0eb7cc17aed79402b8d5b533abb7911f652","intervention":"01a2cf0d-86b3-7527-af9a-919549f342c6","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/maintenance/reviews/01a2cf0d-86b3-7527-af9a-919549f342c6","still_needed":null,"tables":["restored/events"]}	7c78f2250188955092289ca982947c8a4c4ca92d6002c11d4ebd785afdaf2064	{restored/events}
57	2027-01-01 02:21:39.995237+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	apply_requested	started the apply of intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"status":"applying"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"approvals":[{"at":"2027-01-01T02:21:39.978203Z","by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}}],"before":{"status":"approved"},"hash":"33b27ea48a5954c395642cdaa272a0eb7cc17aed79402b8d5b533abb7911f652","intervention":"01a2cf0d-86b3-7527-af9a-919549f342c6","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"overridden":false,"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/maintenance/reviews/01a2cf0d-86b3-7527-af9a-919549f342c6","tables":["restored/events"]}	e3cd2d7adc7807619852a537f03a1ccd68a277269679d558e2fdf18f4526a6b9	{restored/events}
60	2027-01-01 02:21:40.11499+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	project_created	created the project Found	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	\N	\N	\N	{"after":{"branch":"main","git_url":"","has_token":false,"name":"Found","subfolder":null},"before":null,"branch":"main","git_url":"","has_token":false,"name":"Found","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"subfolder":null}	d73c3a612fdc3085033c84b2304ada26837f731a36482ea64cb8e8f56d565997	{}
61	2027-01-01 02:21:40.115438+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_synced	synced Found to 72ca030	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	\N	\N	\N	{"after":{"forced_to":null,"head":"72ca030a860d9018d3202b39b49286a1e8fabd48","name":"main","revision_id":"01a2cf0d-8786-70e0-8702-83ca5d948e5d","state":"followed"},"before":{"forced_to":null,"head":null,"name":"main","revision_id":null,"state":"followed"},"branch":"main","commit":"72ca030a860d9018d3202b39b49286a1e8fabd48","errors":0,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2cf0d-8786-70e0-8702-83ca5d948e5d"}	3c01cb5faad9a10f98cff606e6c6c89bd91e0617e5c2270aace3960a1fe8f54d	{}
62	2027-01-01 02:21:40.11571+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	environment_created	created the environment dev in Found	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"after":{"connection":{"kind":"lake","path":"/tmp/polder-release/found"},"name":"dev","observe_only":true,"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"},"before":null,"connection":{"kind":"lake","path":"/tmp/polder-release/found"},"name":"dev","observe_only":true,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"}	4762aaced875236fbfcbddbdd17514556ee2c5bf60e3a3a2d11de4a01c260288	{}
63	2027-01-01 02:21:40.115948+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	import_requested	asked for an import of main.iot from dev	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	01a2cf0d-8790-729d-9491-0f9f21108521	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	aa229cfcd27fdd9a2cfb4621b58fa017da47807da6116a266669efd00b2fe970	{}
70	2027-01-01 02:21:40.392143+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	scan_requested	asked for a scan of dev	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	2cd810cc791f5c3d97fb1f1c1eb5c85b6aec69619c80e93a85697c95c10b6a74	{}
85	2027-01-01 02:21:40.833598+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	approved	approved plan 5 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	\N	{"after":{"status":"approved"},"before":{"status":"awaiting_approval"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/plans/01a2cf0d-89f1-74cc-b4e5-c1377fd5113a","revision":"01a2cf0d-8939-75e7-b514-a29be742c558","risk":"meta","still_needed":null}	bbbd3ad5264723cd88dbadde0347d3f7d3476d795edb01ee07b219b663272747	{}
89	2027-01-01 02:21:40.917859+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	audit_exported	exported the audit log	\N	\N	\N	\N	{"filter":{"action":null,"actor":null,"environment":null,"plan":null,"project":null,"since":null,"table":null,"until":null},"format":"jsonl","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	4c50a54dea7c30fd9cbdb224e03456801540072d5a356ebf692e159ee9ee3cfb	{}
45	2027-01-01 02:21:39.533773+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_synced	synced Sensors to 049be10	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"after":{"forced_to":null,"head":"049be10d01ea4e688651929e0d263cd1bbac0265","name":"main","revision_id":"01a2cf0d-852f-7602-804a-0ac0e6a84bff","state":"followed"},"before":{"forced_to":null,"head":"7d900f0965cc33dbfbb63229e9cbfee524864e1e","name":"main","revision_id":"01a2cf0d-831e-73a1-9028-a0b3c1093028","state":"followed"},"branch":"main","commit":"049be10d01ea4e688651929e0d263cd1bbac0265","errors":0,"origin":{"machine":"vm"},"revision":"01a2cf0d-852f-7602-804a-0ac0e6a84bff"}	54143590bd09daabd98181fa7391a9d339b535de8ba53ba4c70a056982966042	{}
46	2027-01-01 02:21:39.534325+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_moved	moved dev to 049be10	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"revision":"01a2cf0d-852f-7602-804a-0ac0e6a84bff"},"before":{"revision":"01a2cf0d-831e-73a1-9028-a0b3c1093028"},"from":"01a2cf0d-831e-73a1-9028-a0b3c1093028","origin":{"machine":"vm"},"to":"01a2cf0d-852f-7602-804a-0ac0e6a84bff"}	8b97817ce00995e9e00b5a27b27413d93cd888671c5ee85c3411fae918d6fffe	{}
47	2027-01-01 02:21:39.534634+00	\N	Polder	plan_requested	asked for plan 3 in dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8549-7383-85a1-e5e7776119cb	\N	{"hash":null,"origin":{"machine":"vm"},"revision":"01a2cf0d-852f-7602-804a-0ac0e6a84bff","risk":null}	604fbf9b2bf0605d18f9309a62add4dbadead8a747bc8f44f5fb07ed63cd8c52	{}
48	2027-01-01 02:21:39.586804+00	\N	Polder	planned	made plan 3 in dev, with 0 steps	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8549-7383-85a1-e5e7776119cb	\N	{"after":{"status":"empty"},"before":{"status":"planning"},"hash":"59c2a960128a4c8263d85a09515a9be1e36edfcece5bcce76e1ea04f5b6dd067","origin":{"machine":"vm"},"revision":"01a2cf0d-852f-7602-804a-0ac0e6a84bff","risk":null}	12ef6e0546a362be3c471ca74db43982461ba76459ad0a52e90d3f5aa2f8dfcd	{}
52	2027-01-01 02:21:39.84528+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	run_finished	finished run 2 of nightly in dev, which deleted 1 row and 0 files in 2 tables, with 0 failures	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"versions":{"raw/events":1}},"before":{"versions":{"raw/events":0}},"origin":{"machine":"vm"},"run":"01a2cf0d-8622-70cb-bd85-851264df403a","tables":["raw/events","raw/held"],"totals":{"bytes_backed_up":4150,"bytes_freed":0,"cells":7,"done":4,"failed":0,"files_compacted":0,"files_deleted":0,"overdue":0,"rows_deleted":1,"skipped":3,"tables":2}}	d38690e29fadae204ce57743589deec9a3fa569447d2924a9bf69cf2944750a1	{raw/events,raw/held}
54	2027-01-01 02:21:39.920464+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	intervention_planned	planned intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"status":"awaiting_approval"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"before":{"status":"planning"},"hash":"33b27ea48a5954c395642cdaa272a0eb7cc17aed79402b8d5b533abb7911f652","intervention":"01a2cf0d-86b3-7527-af9a-919549f342c6","origin":{"machine":"vm"},"tables":["restored/events"]}	74d14f82d86ea7258962525e735891ca1a62b4a2f1949b6483a40b35e6a5a3ec	{restored/events}
55	2027-01-01 02:21:39.921056+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	approval_requested	asked for approval of intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"status":"awaiting_approval"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"before":{"status":"planning"},"hash":"33b27ea48a5954c395642cdaa272a0eb7cc17aed79402b8d5b533abb7911f652","intervention":"01a2cf0d-86b3-7527-af9a-919549f342c6","origin":{"machine":"vm"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/maintenance/reviews/01a2cf0d-86b3-7527-af9a-919549f342c6","still_needed":"It needs 1 approval.","tables":["restored/events"]}	02d3dda9c1f7b81cb50f83aa0fcaf5448c9a7f84c50f10b3f911f3262a00012b	{restored/events}
67	2027-01-01 02:21:40.299988+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_synced	synced Found to d075dd0	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	\N	\N	\N	{"after":{"forced_to":null,"head":"d075dd0d853935ec004d6cd5f6f068fb3a66db76","name":"main","revision_id":"01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0","state":"followed"},"before":{"forced_to":null,"head":"72ca030a860d9018d3202b39b49286a1e8fabd48","name":"main","revision_id":"01a2cf0d-8786-70e0-8702-83ca5d948e5d","state":"followed"},"branch":"main","commit":"d075dd0d853935ec004d6cd5f6f068fb3a66db76","errors":0,"origin":{"machine":"vm"},"revision":"01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0"}	280c049e8a5cde0beab28b72a3bec8a1565a28f1e187a973bf753ed2fe9d26cf	{}
68	2027-01-01 02:21:40.300733+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	revision_moved	moved dev to d075dd0	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"after":{"revision":"01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0"},"before":{"revision":"01a2cf0d-8786-70e0-8702-83ca5d948e5d"},"from":"01a2cf0d-8786-70e0-8702-83ca5d948e5d","origin":{"machine":"vm"},"to":"01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0"}	539bb8fcee5e7b890806988c15fcd3e292d4a2e156b96dee28c1f7a3712a2fa3	{}
86	2027-01-01 02:21:40.874915+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	policy_changed	changed the policy of dev	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"after":{"applies_by_itself":null,"approval_hours":null,"authors_may_approve":true,"freezes":[],"new_tables_wait":false,"overriders":"administrators","quorums":{"deleting_rules":{"approvals":0,"groups":[]},"destructive":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":1,"groups":[]},"masks":{"approvals":0,"groups":[]},"meta":{"approvals":1,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"rewrite":{"approvals":1,"groups":[]}},"tokens_may_approve":false},"before":{"applies_by_itself":null,"approval_hours":null,"authors_may_approve":true,"freezes":[],"new_tables_wait":false,"overriders":"administrators","quorums":{"deleting_rules":{"approvals":0,"groups":[]},"destructive":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":0,"groups":[]},"masks":{"approvals":0,"groups":[]},"meta":{"approvals":1,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"rewrite":{"approvals":1,"groups":[]}},"tokens_may_approve":false},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	d8d0870419578a923aabe6fdb7ba3abb2ee722dda9f4a81536ccd3e87e222127	{}
88	2027-01-01 02:21:40.89898+00	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	approval_requested	asked for approval of a request in dev: Loosen the policy	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"hash":"3b03450e88c05c47ecb6e7b360e05bd92d252cd663a79702518fccdc82efbcea","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2cf0d-7fe3-7476-a68e-53d7d8579f72/requests/01a2cf0d-8a9d-7469-9749-f40652e144fb","request":"01a2cf0d-8a9d-7469-9749-f40652e144fb","still_needed":"It needs 1 approval."}	c4d3b11fc6d49e356d29c4ca0a60db2b63700b0c4e06cedef22041961161feb5	{}
\.


COPY public.baselines (environment_id, object, baseline) FROM stdin;
01a2cf0d-878c-7328-bf4e-bfb157ffb762	main.iot.levels	{"agreed":{"column_order":"reading_id, taken_at, value, station","existence":"table","field:reading_id":"bigint","field:taken_at":"timestamp","field:value":"double","marker":"set","nullability:reading_id":"NOT NULL"},"origins":{"field:station":"drift","marker":"pending"}}
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	dev.iot.readings	{"agreed":{"clustering":"taken_at","column_order":"reading_id, taken_at, value, sensor","comment":"Each measurement, as it arrived","existence":"table","field:reading_id":"bigint","field:sensor":"string","field:taken_at":"timestamp","field:value":"double","grant:analysts":"SELECT","marker":"set","nullability:reading_id":"NOT NULL","primary_key":"(reading_id) named readings_pk"},"origins":{"property:owner\\\\.team":"pending"}}
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	dev.iot.sites	{"agreed":{},"origins":{"existence":"pending"}}
\.


COPY public.blobs (sha256, content) FROM stdin;
1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	\\x23204120736d616c6c2070726f6a65637420746f2074727920506f6c646572206f6e2e2060706f6c6465722064656d6f60207374617274732066726f6d206120636f7079206f662069742e0a73706563733a205b7461626c65735d0a0a746172676574733a0a20206465763a0a2020202064656661756c743a20747275650a20202020766172733a207b636174616c6f673a206465767d0a202070726f643a0a20202020766172733a207b636174616c6f673a2070726f647d0a
aebc14c1e425eb9125af5dde38799c58c1e79284dcdec58edc3295b68a27cad6	\\x23205768617420746865206669656c642073656e736f7273206d656173757265642e2041206e6f7465626f6f6b206164647320746f206974206576657279206e696768742e0a7461626c653a20247b636174616c6f677d2e696f742e72656164696e67730a636f6d6d656e743a2045616368206d6561737572656d656e742c20617320697420617272697665640a636c75737465725f62793a205b74616b656e5f61745d0a0a6772616e74733a0a20202d207072696e636970616c3a20616e616c7973747320202020202020202020202023207468652064617368626f617264732072656164207468726f75676820746869732067726f75700a2020202070726976696c656765733a205b53454c4543545d0a0a636f6c756d6e733a0a20202d206e616d653a2072656164696e675f69642020202020202020202020202020202320756e697175652c20616e6420676976656e206279207468652073656e736f72206875620a20202020747970653a20626967696e740a202020206e756c6c61626c653a2066616c73650a20202d207b6e616d653a2074616b656e5f61742c20747970653a2074696d657374616d707d0a20202d207b6e616d653a2076616c75652c20747970653a20646f75626c657d0a0a636f6e73747261696e74733a0a20202d207072696d6172795f6b65793a207b636f6c756d6e733a205b72656164696e675f69645d2c206e616d653a2072656164696e67735f706b7d0a
89be601e9747cbc0f488bec43ed9b2ef8e57e2c93d1d6e83f5707b86b6ca94f1	\\x23205768617420746865206669656c642073656e736f7273206d656173757265642e2041206e6f7465626f6f6b206164647320746f206974206576657279206e696768742e0a7461626c653a20247b636174616c6f677d2e696f742e72656164696e67730a636f6d6d656e743a2045616368206d6561737572656d656e742c20617320697420617272697665640a636c75737465725f62793a205b74616b656e5f61745d0a0a6772616e74733a0a20202d207072696e636970616c3a20616e616c7973747320202020202020202020202023207468652064617368626f617264732072656164207468726f75676820746869732067726f75700a2020202070726976696c656765733a205b53454c4543545d0a0a636f6c756d6e733a0a20202d206e616d653a2072656164696e675f69642020202020202020202020202020202320756e697175652c20616e6420676976656e206279207468652073656e736f72206875620a20202020747970653a20626967696e740a202020206e756c6c61626c653a2066616c73650a20202d207b6e616d653a2074616b656e5f61742c20747970653a2074696d657374616d707d0a20202d207b6e616d653a2076616c75652c20747970653a20646f75626c657d0a20202d207b6e616d653a2073656e736f722c20747970653a20737472696e677d0a0a636f6e73747261696e74733a0a20202d207072696d6172795f6b65793a207b636f6c756d6e733a205b72656164696e675f69645d2c206e616d653a2072656164696e67735f706b7d0a
54b0f94a4715701e9b994e42e7a8c99f5bd0555ef124dd9f4819f23ae48b60a4	\\x6a6f62733a0a20202d206e616d653a206e696768746c790a2020202070617468733a205b7261775d0a2020202072756c65733a0a2020202020202d207b747970653a206261636b75702c206e616d653a204e696768746c792c206d6f64653a20417263686976657d0a2020202020202d207b747970653a20726574656e74696f6e2c20636f6c756d6e3a2061742c20646179733a2033307d0a2020202020202d207b747970653a206f7074696d697a657d0a2020202020202d207b747970653a2076616375756d7d0a
fd6a434616b4c98d63a08a89fd5e98ff821f348ccfd9fef17ba380845e1146fe	\\x76657273696f6e3a20310a73706563733a205b7461626c65735d0a746172676574733a0a20206465763a0a20202020766172733a0a202020202020636174616c6f673a206d61696e0a
c09631759e0f07c973c676d888d07e06156595ea9270e42f050eb27816f327b7	\\x7461626c653a20247b636174616c6f677d2e696f742e6c6576656c730a636f6c756d6e733a0a20202d206e616d653a2072656164696e675f69640a20202020747970653a20626967696e740a202020206e756c6c61626c653a2066616c73650a20202d206e616d653a2074616b656e5f61740a20202020747970653a2074696d657374616d700a20202d206e616d653a2076616c75650a20202020747970653a20646f75626c650a
e19d44481a6b62dbc82a5306932320dc69c899120c865ef06c0bde555acf56e7	\\x23205768617420746865206669656c642073656e736f7273206d656173757265642e2041206e6f7465626f6f6b206164647320746f206974206576657279206e696768742e0a7461626c653a20247b636174616c6f677d2e696f742e72656164696e67730a636f6d6d656e743a2045616368206d6561737572656d656e742c20617320697420617272697665640a636c75737465725f62793a205b74616b656e5f61745d0a0a6772616e74733a0a20202d207072696e636970616c3a20616e616c7973747320202020202020202020202023207468652064617368626f617264732072656164207468726f75676820746869732067726f75700a2020202070726976696c656765733a205b53454c4543545d0a0a636f6c756d6e733a0a20202d206e616d653a2072656164696e675f69642020202020202020202020202020202320756e697175652c20616e6420676976656e206279207468652073656e736f72206875620a20202020747970653a20626967696e740a202020206e756c6c61626c653a2066616c73650a20202d207b6e616d653a2074616b656e5f61742c20747970653a2074696d657374616d707d0a20202d207b6e616d653a2076616c75652c20747970653a20646f75626c657d0a20202d207b6e616d653a2073656e736f722c20747970653a20737472696e677d0a0a636f6e73747261696e74733a0a20202d207072696d6172795f6b65793a207b636f6c756d6e733a205b72656164696e675f69645d2c206e616d653a2072656164696e67735f706b7d0a70726f706572746965733a207b6f776e65722e7465616d3a20706c6174666f726d7d0a
f40ce80f64ff3c7f5cf0679508ec5eb83948278a31c1d49c53abe2d8416fc4f3	\\x7461626c653a20247b636174616c6f677d2e696f742e73697465730a636f6c756d6e733a0a20202d207b6e616d653a2069642c20747970653a20696e747d0a
\.


COPY public.branches (project_id, name, git_url, state, head, revision_id, forced_to, accepted) FROM stdin;
01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	main		followed	d075dd0d853935ec004d6cd5f6f068fb3a66db76	01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0	\N	\N
01a2cf0d-7f10-73d8-8e7a-ec7a53163158	main	/tmp/polder-release/specs	followed	963aafd7ebf325895ca5f0899f488d148f9f2602	01a2cf0d-8939-75e7-b514-a29be742c558	\N	\N
\.


COPY public.channels (id, project_id, name, kind, host, topics, sealed_secrets) FROM stdin;
01a2cf0d-842c-77b0-9980-f8cdcbcecc49	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	Hook	webhook	127.0.0.1	[]	\\x36ec39a97e3572b7c52d1559e2bcf869dd01b39b56b61c100f7de87fb70306ca024cc31de0a2584d0a43218f5641e44529aaf667d852f2c5ed9a70055da079b670ac55d4b985c66e4da048fa3f8b5a7b524684c7ef93664a43b75cc2ab39a983a8234006031384343b75d989dee41f0e3a151146e8e15243ffce4072aef23e80fa1540f9e7731e6ba4012fe1b0d0c62c
\.


COPY public.deliveries (id, project_id, channel_id, notice, state, tries, error, created_at, next_try_at) FROM stdin;
01a2cf0d-8435-72a8-8649-266628904fee	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-842c-77b0-9980-f8cdcbcecc49	{"topic":null,"text":"Admin sent this to see whether notices arrive here.","lines":[],"environment":null,"page":"/projects/01a2cf0d-7f10-73d8-8e7a-ec7a53163158/notices"}	delivered	1	\N	2027-01-01 02:21:39.253002+00	2027-01-01 02:21:39.253002+00
\.


COPY public.environments (id, project_id, name, target, connection, observe_only, schedule, next_scan_at, revision_id, counts, read_at, read_revision_id, last_scan_id, last_plan_id, created_at, storage, sealed_secrets, run_schedules, stage, is_plan_put_off, sealed_login, attestation) FROM stdin;
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	dev	dev	{"kind":"lake","path":"/tmp/polder-release/lake"}	f	\N	\N	01a2cf0d-8939-75e7-b514-a29be742c558	{"in_sync":0,"pending":2,"drifted":0,"unmanaged":0,"not_read":0}	2027-01-01 02:21:40.744586+00	01a2cf0d-8939-75e7-b514-a29be742c558	01a2cf0d-8738-73d6-b8dc-01f2c10a49eb	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	2027-01-01 02:21:38.147351+00	{"roots":[{"location":"s3://archive/","credential":"access_key","endpoint":"http://127.0.0.1:36633","region":null}],"backups":{"kind":"folder","root":{"location":"/tmp/polder-release/backups","credential":null,"endpoint":null,"region":null}}}	\\x36ec39a97e3572b7cbd29d0f59ba6952213eb64d8b6f976f8f3989e36f8dbe1864023b53f797c29674afd2a40be89d9cee8420373ec70f3b1c34a6b178f714382d245e8d9681ac61568518c1d562ec3c5a64a690d9c1e023212c4e529ee535cc4c6d4014e53e892bd3c525b53ea45fd55c391b51535c60a693121be3beea6f79d6512f599d6ae6b11b6bc9b3d30529d5f16e70f8da47961013e7d33e4488ca570e3539eea612eeef358b	f	{"kind":"branch","branch":null}	f	\N	\N
01a2cf0d-878c-7328-bf4e-bfb157ffb762	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	dev	dev	{"kind":"lake","path":"/tmp/polder-release/found"}	t	\N	\N	01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0	{"in_sync":0,"pending":0,"drifted":1,"unmanaged":0,"not_read":0}	2027-01-01 02:21:40.402413+00	01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0	01a2cf0d-88a6-75e7-8a04-4fa97533343e	\N	2027-01-01 02:21:40.10819+00	{"roots":[],"backups":null}	\N	f	{"kind":"branch","branch":null}	f	\N	\N
\.


COPY public.evidence (id, environment_id, location, version, run, run_id, deleted_at, is_final, evidence) FROM stdin;
01a2cf0d-8664-764a-807b-20d920404c28	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	/tmp/polder-release/lake/raw/events	1	01a2cf0d-8622-70cb-bd85-851264df403a	01a2cf0d-8622-70cb-bd85-851264df403a	2027-01-01 02:21:39.808229+00	f	{"table":"/tmp/polder-release/lake/raw/events","run":"01a2cf0d-8622-70cb-bd85-851264df403a","job":"nightly","user":"Admin","deleted_at":"2027-01-01T02:21:39.808229638Z","column":"at","cutoff":"2026-12-02T02:21:39.744843084Z","rows":1,"version_before":0,"version_after":1,"traced_at":"2027-01-01T02:21:39.835414069Z","survives_in":{"old_files":1,"files_behind_deletion_vectors":0,"live_files":0,"change_data_files":0,"backups":["/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353"],"not_checked":[]}}
\.


COPY public.findings (id, environment_id, object, subject, difference, origin, not_adoptable, first_seen_at, last_seen_at, is_drift, widens_access, attribution, assignee_id, snooze, snoozed_until) FROM stdin;
01a2cf0d-88d2-7194-a110-6fee689c480d	01a2cf0d-878c-7328-bf4e-bfb157ffb762	main.iot.levels	field:station	{"object":"main.iot.levels","kind":"table","subject":{"type":"field","of":{"column":"station"}},"declared":null,"live":"string"}	drift	\N	2027-01-01 02:21:40.402413+00	2027-01-01 02:21:40.402413+00	t	f	{"kind":"commit","commit":{"version":1,"at":"2027-01-01T02:21:40.382Z","operation":"WRITE","writer":"delta-rs:py-1.7.0","job":null,"notebook":null}}	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	\N	\N
01a2cf0d-897b-731f-9407-6a34b157df34	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	dev.iot.readings	property:owner\\.team	{"object":"dev.iot.readings","kind":"table","subject":{"type":"property","of":"owner.team"},"declared":"platform","live":null}	pending	\N	2027-01-01 02:21:40.58382+00	2027-01-01 02:21:40.744586+00	t	f	\N	\N	\N	\N
01a2cf0d-897b-731f-9407-6a3586da856e	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	dev.iot.sites	existence	{"object":"dev.iot.sites","kind":"table","subject":{"type":"existence"},"declared":"table","live":null}	pending	No edit of the spec can settle this. Apply a plan instead.	2027-01-01 02:21:40.58382+00	2027-01-01 02:21:40.744586+00	t	f	\N	\N	\N	\N
\.


COPY public.grants (id, project_id, environment_id, role, user_id, group_id) FROM stdin;
01a2cf0d-84d9-7409-bd81-ed0b3a74be1e	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	approver	\N	01a2cf0d-84cf-750c-b24f-c344ac2a1fef
01a2cf0d-84e1-70ec-be9d-c4e4e13eeef7	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	operator	01a2cf0d-84c9-727f-a2f7-5e7f73ab1efc	\N
\.


COPY public.group_members (group_id, user_id) FROM stdin;
01a2cf0d-84cf-750c-b24f-c344ac2a1fef	01a2cf0d-84a0-751d-9795-d8612e5d6353
\.


COPY public.groups (id, name, claim, is_administrator) FROM stdin;
01a2cf0d-84cf-750c-b24f-c344ac2a1fef	Platform	\N	f
\.


COPY public.holds (id, environment_id, kind, location, label, reason, state, trouble, retry_at, placed, lifted, lift_reason, plan_id, intervention_id) FROM stdin;
01a2cf0d-8584-71bf-aa5b-0915f934d3e5	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	legal	"/tmp/polder-release/lake/raw/held"	raw/held	An inquiry	placed	\N	2027-01-01 02:21:39.588024+00	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:39.588024074Z"}	\N	\N	\N	\N
\.


COPY public.interventions (id, project_id, environment_id, number, title, request, aim, status, status_reason, effect, planned, applied, has_begun, task_id, receipts) FROM stdin;
01a2cf0d-86b3-7527-af9a-919549f342c6	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	1	Restore raw/events from the backup Nightly, to restored/events	{"kind":"restore_backup","backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","table":"events","to":"restored/events"}	{"kind":"restore","backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","table":"events","to":"/tmp/polder-release/lake/restored/events"}	applied	\N	{"type":"restore_backup","order":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","table":"events","to":"/tmp/polder-release/lake/restored/events"},"backup_id":"db878ef8-1249-44c2-9648-9f7671304966","taken_at":"2027-01-01T02:21:39.744843084Z","tables":[{"from":{"path":"events","id":"5646dada-5246-4742-aa3a-725e5aec60f0","version":0,"rows":2,"taken_at":"2027-01-01T02:21:39.744843084Z"},"to":"/tmp/polder-release/lake/restored/events","live_version":null,"live_id":null,"later_writes":[],"blocked":null}],"loose_files":0,"loose_files_replaced":[],"blocked":null}	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:39.887801390Z"}	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:39.993894894Z"}	t	01a2cf0d-8719-7335-9255-fcd7ef22c7ec	[]
\.


COPY public.jobs (environment_id, name, "position", job, next_run_at, last_run_id) FROM stdin;
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	nightly	0	{"name":"nightly","file":"maintenance/jobs.yml","paths":["raw"],"tables":[],"exclude":[],"schedule":null,"rules":[{"type":"backup","name":"Nightly","mode":"archive","keep_days":null},{"type":"retention","column":"at","days":30,"max_delete_percent":null,"zone":null,"purge":false},{"type":"optimize","zorder_by":[]},{"type":"vacuum","hours":168}]}	\N	01a2cf0d-8622-70cb-bd85-851264df403a
\.


COPY public.kept_repositories (project_id, bundle) FROM stdin;
01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	\\x23207632206769742062756e646c650a6430373564643064383533393335656330303464366364356636663036386662336136366462373620484541440a6430373564643064383533393335656330303464366364356636663036386662336136366462373620726566732f68656164732f6d61696e0a0a5041434b000000020000000a9f0d789c958d410ac2301045f739c5ec8532c9b4c9044474e93126cd140ba629218ac7b71ec1bf79f0e0f17b53052753e4c53bca612421cb21505a6c50e5e89526479e89bd37bb34dd3a04370b120a7bcc112d6772e812c53446c75eacf222298f6ce4d51fb5c12d977583b3fc70d58f94fda9c35ccb056c88c7195a4438e13173d8b2f6ae7f45e65ef6da3a1459b761ad1d96560b647d9b2fd2444172980a789c958b410ac2301000ef79c5de05d9a435bb01117d832fd8265b5a31a684157cbef509ce656060acab829f4b400973618e29eb48a35239858173f4714aa25270a2819dbc6d691d6ea5ae2f38cb4f57fd48dd9e7accad5ec0536222f48870c01db7d7ba9ae95f93bb9b74035b14b6de1e9acd7d01e26c330cad06789c3331000285dcc4ccbc92d4bcc4bce45486ab2917f6d8de149f9431e9689c39db19c1dc68b1384303033313138582fc9c94d422bdcadc1c0609eeb0a7e757144b1a31be7dfa2991395bfa4cd73b13b05925894939a9c50cc9bfc4662a2f526f8b328f880f3d56e3cab07af66500abf929b4a402789c33343030333151d04bcf2cc94e4d2d607836f7d1ec4d17af397b776bae2b8fba71e8494ff04400fe5d106f30789c030000000001b904789c25c6410a80300c04c07b5eb15ff09aaf8887b58652a8ad24a1ef17f134b3cca3cda1d8241e2ba1d89367b73824e9d5325480cbd607b0e8f10f284cf6591537db90176ca21676a204789c33343030333151d04bcf2cc94e4d2d607836f7d1ec4d17af397b776bae2b8fba71e8494ff04413032050c8cc2f61a8fe1b7e60f9bbf04397d945cab8ab6b2e6cfadfd000009e7d1df3a602789c33343030333151c8492d4bcd29d6abcccd617877da6fb179aa68f30d17abb31dfb9eab7f7e917d14000adb10bbb80a789c4d8c410ac3300c04ef7e850ebd360fc867c226568da82c87580e84d2bfd734175f879971acca333d3e1b1c5ad27792e293f2c95ac356b465ab73207a922177f16044b1b448ec90c8afbdc3559298ff8135d57bf982561e4ac79b6d810f9d4be6eac8fba09dd0c683134bebbbf0034c7f35f867826b789ccbcd9d1039514804000baf027b58ea4308d84b609befba31f38c0beab1fa741d3c
\.


COPY public.live_states (environment_id, state, read_by) FROM stdin;
01a2cf0d-878c-7328-bf4e-bfb157ffb762	{"objects":{"main.iot":{"read":{"shape":{"kind":"schema","name":"main.iot"},"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null}}},"main.iot.levels":{"read":{"shape":{"kind":"table","name":"main.iot.levels","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"station","type":"string","nullable":true}]},"version":1,"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null},"memo":"e0efa3bf7d4afe03"}}}}	0.1.0
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	{"objects":{"dev.iot":{"read":{"shape":{"kind":"schema","name":"dev.iot"},"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null}}},"dev.iot.readings":{"read":{"shape":{"kind":"table","name":"dev.iot.readings","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"sensor","type":"string","nullable":true}],"cluster_by":{"columns":["taken_at"]},"properties":{"deltaplan.managed":"true"},"constraints":[{"primary_key":{"name":"readings_pk","columns":["reading_id"]}}],"comment":"Each measurement, as it arrived","grants":{"analysts":["SELECT"]}},"version":1,"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null},"memo":"a76a2a0761123812"}}}}	0.1.0
\.


COPY public.network (allowed) FROM stdin;
{127.0.0.1}
\.


COPY public.news (user_id, id, project_id, item) FROM stdin;
\.


COPY public.objects (environment_id, name, kind, state, spec_path, cause, read_at, counterpart, schema_name, owner, tags, shape, likeness) FROM stdin;
01a2cf0d-878c-7328-bf4e-bfb157ffb762	main.iot.levels	table	drifted	tables/iot/levels.yml	\N	2027-01-01 02:21:40.402413+00	${catalog}.iot.levels	iot	\N	{}	{"kind":"table","name":"main.iot.levels","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"station","type":"string","nullable":true}]}	ba495cd234f157f2ce5c6e1564cff79f7a43e4156830a5970dd38020fa338dfa
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	dev.iot.readings	table	pending	tables/readings.yml	\N	2027-01-01 02:21:40.58382+00	${catalog}.iot.readings	iot	\N	{}	{"kind":"table","name":"dev.iot.readings","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"sensor","type":"string","nullable":true}],"cluster_by":{"columns":["taken_at"]},"properties":{"deltaplan.managed":"true"},"constraints":[{"primary_key":{"name":"readings_pk","columns":["reading_id"]}}],"comment":"Each measurement, as it arrived","grants":{"analysts":["SELECT"]}}	53a3dc4201f6371c5c6756a82ad2c9e38f19282ef0ffc9f9a359932b2b65b693
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	dev.iot.sites	table	pending	tables/sites.yml	\N	2027-01-01 02:21:40.58382+00	${catalog}.iot.sites	iot	\N	{}	\N	\N
\.


COPY public.password_attempts (key, count, forgotten_at) FROM stdin;
\.


COPY public.plan_contents (plan_id, plan, unmanaged, checks, checked_at, replaces, impact, fingerprint, gist) FROM stdin;
01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	{"format":1,"target":"dev","steps":[{"object":"dev.iot","kind":"schema","action":{"type":"create","object":{"kind":"schema","name":"dev.iot"}},"risk":"meta","summary":"Create schema","cost":"Changes metadata only.","sql":"CREATE SCHEMA IF NOT EXISTS `dev`.`iot`","blocked":null,"recorded_only":false},{"object":"dev.iot.readings","kind":"table","action":{"type":"create","object":{"kind":"table","name":"dev.iot.readings","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true}],"cluster_by":{"columns":["taken_at"]},"properties":{"deltaplan.managed":"true"},"constraints":[{"primary_key":{"name":"readings_pk","columns":["reading_id"]}}],"comment":"Each measurement, as it arrived"}},"risk":"meta","summary":"Create table","cost":"Creates an empty table. Recorded, not enforced: the primary key and the clustering.","sql":"CREATE TABLE IF NOT EXISTS `dev`.`iot`.`readings` (\\n  `reading_id` BIGINT NOT NULL,\\n  `taken_at` TIMESTAMP,\\n  `value` DOUBLE,\\n  CONSTRAINT `readings_pk` PRIMARY KEY (`reading_id`)\\n)\\nUSING DELTA\\nCLUSTER BY (`taken_at`)\\nCOMMENT 'Each measurement, as it arrived'\\nTBLPROPERTIES (\\n  'deltaplan.managed' = 'true'\\n)","blocked":null,"recorded_only":false},{"object":"dev.iot.readings","kind":"table","action":{"type":"grant","principal":"analysts","privileges":["SELECT"]},"risk":"meta","summary":"Grant SELECT to analysts","cost":"Recorded, not enforced: the storage's own permissions decide who has access.","sql":"GRANT SELECT ON TABLE `dev`.`iot`.`readings` TO `analysts`","blocked":null,"recorded_only":true}],"differences":[{"object":"dev.iot","kind":"schema","subject":{"type":"existence"},"declared":"schema","live":null},{"object":"dev.iot.readings","kind":"table","subject":{"type":"existence"},"declared":"table","live":null}],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"ffa9e95a0da0ca1a38f3c621b756887603176913baadf675cc549a8acd041136","fingerprint":{}}	[]	[]	\N	\N	{"sizes":[],"breakages":[]}	{"dev.iot":"absent","dev.iot.readings":"absent"}	{"concerns":["meta","grants"],"leaving":[]}
01a2cf0d-83cd-71df-8c86-01a62ea80aa6	{"format":1,"target":"dev","steps":[],"differences":[],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"5e9e4d806a95f98ce0a4a1739f5148ef225af157b15dd580ed9ede7f6ab59485","fingerprint":{}}	[]	[]	\N	\N	{"sizes":[],"breakages":[]}	{"dev.iot.readings":"8c00b5e1c2c2d9b3153c41e410eeb427c98d056e8dc3c2bcf008694e63f721b0"}	{"concerns":[],"leaving":[]}
01a2cf0d-8549-7383-85a1-e5e7776119cb	{"format":1,"target":"dev","steps":[],"differences":[],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"5e9e4d806a95f98ce0a4a1739f5148ef225af157b15dd580ed9ede7f6ab59485","fingerprint":{}}	[]	[]	\N	\N	{"sizes":[],"breakages":[]}	{"dev.iot.readings":"8c00b5e1c2c2d9b3153c41e410eeb427c98d056e8dc3c2bcf008694e63f721b0"}	{"concerns":[],"leaving":[]}
01a2cf0d-8955-7305-a867-6cfce2d3f437	{"format":1,"target":"dev","steps":[{"object":"dev.iot.readings","kind":"table","action":{"type":"set_property","key":"owner.team","value":"platform"},"risk":"meta","summary":"Set property owner.team","cost":"Changes metadata only.","sql":"ALTER TABLE `dev`.`iot`.`readings` SET TBLPROPERTIES ('owner.team' = 'platform')","blocked":null,"recorded_only":false},{"object":"dev.iot.sites","kind":"table","action":{"type":"create","object":{"kind":"table","name":"dev.iot.sites","columns":[{"name":"id","type":"int","nullable":true}],"properties":{"deltaplan.managed":"true"}}},"risk":"meta","summary":"Create table","cost":"Creates an empty table.","sql":"CREATE TABLE IF NOT EXISTS `dev`.`iot`.`sites` (\\n  `id` INT\\n)\\nUSING DELTA\\nTBLPROPERTIES (\\n  'deltaplan.managed' = 'true'\\n)","blocked":null,"recorded_only":false}],"differences":[{"object":"dev.iot.readings","kind":"table","subject":{"type":"property","of":"owner.team"},"declared":"platform","live":null},{"object":"dev.iot.sites","kind":"table","subject":{"type":"existence"},"declared":"table","live":null}],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"70aaee29cafd4f2bda23dfc7bc1455808328decbded2592d7ecd73de2cebee1d","fingerprint":{}}	[]	[]	\N	\N	{"sizes":[],"breakages":[]}	{"dev.iot.readings":"8c00b5e1c2c2d9b3153c41e410eeb427c98d056e8dc3c2bcf008694e63f721b0","dev.iot.sites":"absent"}	{"concerns":["meta"],"leaving":[]}
01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	{"format":1,"target":"dev","steps":[{"object":"dev.iot.readings","kind":"table","action":{"type":"set_property","key":"owner.team","value":"platform"},"risk":"meta","summary":"Set property owner.team","cost":"Changes metadata only.","sql":"ALTER TABLE `dev`.`iot`.`readings` SET TBLPROPERTIES ('owner.team' = 'platform')","blocked":null,"recorded_only":false},{"object":"dev.iot.sites","kind":"table","action":{"type":"create","object":{"kind":"table","name":"dev.iot.sites","columns":[{"name":"id","type":"int","nullable":true}],"properties":{"deltaplan.managed":"true"}}},"risk":"meta","summary":"Create table","cost":"Creates an empty table.","sql":"CREATE TABLE IF NOT EXISTS `dev`.`iot`.`sites` (\\n  `id` INT\\n)\\nUSING DELTA\\nTBLPROPERTIES (\\n  'deltaplan.managed' = 'true'\\n)","blocked":null,"recorded_only":false}],"differences":[{"object":"dev.iot.readings","kind":"table","subject":{"type":"property","of":"owner.team"},"declared":"platform","live":null},{"object":"dev.iot.sites","kind":"table","subject":{"type":"existence"},"declared":"table","live":null}],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"70aaee29cafd4f2bda23dfc7bc1455808328decbded2592d7ecd73de2cebee1d","fingerprint":{}}	[]	[]	\N	{"plan_id":"01a2cf0d-8955-7305-a867-6cfce2d3f437","number":4,"rejection":null,"changes":[]}	{"sizes":[],"breakages":[]}	{"dev.iot.readings":"8c00b5e1c2c2d9b3153c41e410eeb427c98d056e8dc3c2bcf008694e63f721b0","dev.iot.sites":"absent"}	{"concerns":["meta"],"leaving":[]}
\.


COPY public.plan_merges (plan_id, comparison) FROM stdin;
\.


COPY public.plans (id, project_id, environment_id, revision_id, connection, number, purpose, status, status_reason, overtaken, hash, risk, step_counts, planned, applied, authors, waits_for_person, apply_at, scheduled) FROM stdin;
01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8939-75e7-b514-a29be742c558	{"kind":"lake","path":"/tmp/polder-release/lake"}	5	{"kind":"specs"}	approved	\N	\N	f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d	meta	{"total":2,"meta":2,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:40.721000035Z"}	\N	["author@example.com"]	\N	\N	\N
01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7fa2-775f-a6c6-37c094b6193a	{"kind":"lake","path":"/tmp/polder-release/lake"}	1	{"kind":"specs"}	applied	\N	\N	7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6	meta	{"total":3,"meta":3,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:38.166839516Z"}	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:38.328254438Z"}	["author@example.com"]	\N	\N	\N
01a2cf0d-83cd-71df-8c86-01a62ea80aa6	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-831e-73a1-9028-a0b3c1093028	{"kind":"lake","path":"/tmp/polder-release/lake"}	2	{"kind":"specs"}	empty	\N	\N	59c2a960128a4c8263d85a09515a9be1e36edfcece5bcce76e1ea04f5b6dd067	\N	{"total":0,"meta":0,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:39.149071156Z"}	\N	["admin@example.com"]	\N	\N	\N
01a2cf0d-8549-7383-85a1-e5e7776119cb	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-852f-7602-804a-0ac0e6a84bff	{"kind":"lake","path":"/tmp/polder-release/lake"}	3	{"kind":"specs"}	empty	\N	\N	59c2a960128a4c8263d85a09515a9be1e36edfcece5bcce76e1ea04f5b6dd067	\N	{"total":0,"meta":0,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":null,"name":"Polder"},"at":"2027-01-01T02:21:39.528586052Z"}	\N	["author@example.com"]	\N	\N	\N
01a2cf0d-8955-7305-a867-6cfce2d3f437	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8939-75e7-b514-a29be742c558	{"kind":"lake","path":"/tmp/polder-release/lake"}	4	{"kind":"specs"}	discarded	Plan 5 has replaced it.	\N	f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d	meta	{"total":2,"meta":2,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":null,"name":"Polder"},"at":"2027-01-01T02:21:40.564672278Z"}	\N	["author@example.com"]	\N	\N	\N
\.


COPY public.policies (environment_id, policy, version, changed) FROM stdin;
01a2cf0d-7fe3-7476-a68e-53d7d8579f72	{"quorums":{"meta":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"rewrite":{"approvals":1,"groups":[]},"destructive":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"masks":{"approvals":0,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"deleting_rules":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":1,"groups":[]}},"authors_may_approve":true,"tokens_may_approve":false,"approval_hours":null,"applies_by_itself":null,"new_tables_wait":false,"freezes":[],"overriders":"administrators"}	1	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:40.859000232Z"}
\.


COPY public.projects (id, name, git_url, branch, subfolder, sealed_token, latest_revision_id, last_sync_id, created_at, deploy_key, sealed_deploy_key, host_keys, forge, forge_error, polder_origin, sealed_webhook_secret, last_delivery_at, poll_seconds, next_poll_at, last_poll_digest) FROM stdin;
01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	Found		main	\N	\N	01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0	01a2cf0d-880c-727a-aa6e-19c19766046d	2027-01-01 02:21:40.074631+00	\N	\N	[]	\N	\N	\N	\N	\N	\N	\N	\N
01a2cf0d-7f10-73d8-8e7a-ec7a53163158	Sensors	/tmp/polder-release/specs	main	\N	\N	01a2cf0d-8939-75e7-b514-a29be742c558	01a2cf0d-890c-7335-91d6-be0d9c6e70b1	2027-01-01 02:21:37.936433+00	\N	\N	[]	\N	\N	http://127.0.0.1:36439	\\x36ec39a97e3572b7cc4d167fa7ceaa654e4d30f06be355c8df8679d34066a3b131d9278c546f3c7f55308e2c674a015d27b0c4c183cc079a56d83b6b1b2425a17d8e35d4e800b6588eb268f6a85e	\N	\N	\N	\N
\.


COPY public.proposals (id, project_id, environment_id, revision_id, source, title, status, status_reason, branch, commit, created, export, task_id, files, notes, author_email, adopted, outside_changes, pull_request_id) FROM stdin;
01a2cf0d-8790-729d-9491-0f9f21108521	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	01a2cf0d-8786-70e0-8702-83ca5d948e5d	{"kind":"first_import","schemas":["main.iot"]}	Import main.iot from dev	exported	\N	main	d075dd0d853935ec004d6cd5f6f068fb3a66db76	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:40.112552707Z"}	{"stamp":{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:40.187010402Z"},"email":"admin@example.com","message":"Import main.iot from dev","pull_request":false}	01a2cf0d-87da-71af-b215-217456c4022d	[{"path":"tables/iot/levels.yml","before":null,"after":"table: ${catalog}.iot.levels\\ncolumns:\\n  - name: reading_id\\n    type: bigint\\n    nullable: false\\n  - name: taken_at\\n    type: timestamp\\n  - name: value\\n    type: double\\n"}]	[]	admin@example.com	\N	[]	\N
01a2cf0d-825f-750e-be11-1be96839dbb3	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7fa2-775f-a6c6-37c094b6193a	{"kind":"adoption"}	Adopt the changes to dev.iot.readings in dev	exported	\N	polder/adopt-20270101-39dbb3	7d900f0965cc33dbfbb63229e9cbfee524864e1e	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:38.783111479Z"}	{"stamp":{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:38.799258009Z"},"email":"admin@example.com","message":"Adopt the changes to dev.iot.readings in dev","pull_request":false}	01a2cf0d-826e-72a9-ac2c-5c85c4e379f7	[{"path":"tables/readings.yml","before":"# What the field sensors measured. A notebook adds to it every night.\\ntable: ${catalog}.iot.readings\\ncomment: Each measurement, as it arrived\\ncluster_by: [taken_at]\\n\\ngrants:\\n  - principal: analysts            # the dashboards read through this group\\n    privileges: [SELECT]\\n\\ncolumns:\\n  - name: reading_id               # unique, and given by the sensor hub\\n    type: bigint\\n    nullable: false\\n  - {name: taken_at, type: timestamp}\\n  - {name: value, type: double}\\n\\nconstraints:\\n  - primary_key: {columns: [reading_id], name: readings_pk}\\n","after":"# What the field sensors measured. A notebook adds to it every night.\\ntable: ${catalog}.iot.readings\\ncomment: Each measurement, as it arrived\\ncluster_by: [taken_at]\\n\\ngrants:\\n  - principal: analysts            # the dashboards read through this group\\n    privileges: [SELECT]\\n\\ncolumns:\\n  - name: reading_id               # unique, and given by the sensor hub\\n    type: bigint\\n    nullable: false\\n  - {name: taken_at, type: timestamp}\\n  - {name: value, type: double}\\n  - {name: sensor, type: string}\\n\\nconstraints:\\n  - primary_key: {columns: [reading_id], name: readings_pk}\\n"}]	[]	admin@example.com	{"differences":[{"object":"dev.iot.readings","kind":"table","subject":{"type":"field","of":{"column":"sensor"}},"declared":null,"live":"string"}],"live":{"objects":{"dev.iot.readings":{"read":{"shape":{"kind":"table","name":"dev.iot.readings","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"sensor","type":"string","nullable":true}],"cluster_by":{"columns":["taken_at"]},"properties":{"deltaplan.managed":"true"},"constraints":[{"primary_key":{"name":"readings_pk","columns":["reading_id"]}}],"comment":"Each measurement, as it arrived","grants":{"analysts":["SELECT"]}},"version":1,"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null},"memo":"a76a2a0761123812"}}}}}	[{"object":"dev.iot.readings","subject":"field:sensor","label":"column sensor","declared":null,"live":"string","made_in":{"version":1,"at":"2027-01-01T02:21:38.616Z","operation":"WRITE","writer":"delta-rs:py-1.7.0","job":null,"notebook":null}}]	\N
\.


COPY public.pull_request_previews (pull_request_id, content, comment) FROM stdin;
\.


COPY public.pull_requests (id, project_id, number, url, title, author, state, base_branch, head_branch, head_commit, from_fork, asked_for, task_id, verdict, risk, revision_id) FROM stdin;
\.


COPY public.remarks (id, matter_id, kind, user_id, user_name, by_token, hash, text, step, at) FROM stdin;
01a2cf0d-8084-7254-b11e-3c9d636d4c63	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	approval	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	f	7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6		\N	2027-01-01 02:21:38.308513+00
01a2cf0d-870a-779a-92e6-b0d845f5c6b7	01a2cf0d-86b3-7527-af9a-919549f342c6	approval	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	f	33b27ea48a5954c395642cdaa272a0eb7cc17aed79402b8d5b533abb7911f652		\N	2027-01-01 02:21:39.978203+00
01a2cf0d-8a42-75ee-bb1a-41c4cdce8089	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	comment	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	f		To be applied by a later release.	\N	2027-01-01 02:21:40.802408+00
01a2cf0d-8a60-714b-8a86-f5951d4ea5bb	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	approval	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	f	f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d		\N	2027-01-01 02:21:40.832011+00
\.


COPY public.requests (id, project_id, environment_id, topic, title, wish, authors, asked, status, status_reason) FROM stdin;
01a2cf0d-8a9d-7469-9749-f40652e144fb	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	policy	Loosen the policy	{"kind":"policy","policy":{"quorums":{"meta":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"rewrite":{"approvals":1,"groups":[]},"destructive":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"masks":{"approvals":0,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"deleting_rules":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":0,"groups":[]}},"authors_may_approve":true,"tokens_may_approve":false,"approval_hours":null,"applies_by_itself":null,"new_tables_wait":false,"freezes":[],"overriders":"administrators"},"version":1,"loosenings":["Fewer approvals for loosening the policy: 0 instead of 1."]}	[]	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:40.893149401Z"}	awaiting_approval	\N
\.


COPY public.revision_files (revision_id, path, blob_sha256, bytes) FROM stdin;
01a2cf0d-7fa2-775f-a6c6-37c094b6193a	polder.yml	1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	186
01a2cf0d-7fa2-775f-a6c6-37c094b6193a	tables/readings.yml	aebc14c1e425eb9125af5dde38799c58c1e79284dcdec58edc3295b68a27cad6	539
01a2cf0d-831e-73a1-9028-a0b3c1093028	polder.yml	1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	186
01a2cf0d-831e-73a1-9028-a0b3c1093028	tables/readings.yml	89be601e9747cbc0f488bec43ed9b2ef8e57e2c93d1d6e83f5707b86b6ca94f1	572
01a2cf0d-852f-7602-804a-0ac0e6a84bff	maintenance/jobs.yml	54b0f94a4715701e9b994e42e7a8c99f5bd0555ef124dd9f4819f23ae48b60a4	201
01a2cf0d-852f-7602-804a-0ac0e6a84bff	polder.yml	1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	186
01a2cf0d-852f-7602-804a-0ac0e6a84bff	tables/readings.yml	89be601e9747cbc0f488bec43ed9b2ef8e57e2c93d1d6e83f5707b86b6ca94f1	572
01a2cf0d-8786-70e0-8702-83ca5d948e5d	polder.yml	fd6a434616b4c98d63a08a89fd5e98ff821f348ccfd9fef17ba380845e1146fe	73
01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0	polder.yml	fd6a434616b4c98d63a08a89fd5e98ff821f348ccfd9fef17ba380845e1146fe	73
01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0	tables/iot/levels.yml	c09631759e0f07c973c676d888d07e06156595ea9270e42f050eb27816f327b7	168
01a2cf0d-8939-75e7-b514-a29be742c558	maintenance/jobs.yml	54b0f94a4715701e9b994e42e7a8c99f5bd0555ef124dd9f4819f23ae48b60a4	201
01a2cf0d-8939-75e7-b514-a29be742c558	polder.yml	1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	186
01a2cf0d-8939-75e7-b514-a29be742c558	tables/readings.yml	e19d44481a6b62dbc82a5306932320dc69c899120c865ef06c0bde555acf56e7	607
01a2cf0d-8939-75e7-b514-a29be742c558	tables/sites.yml	f40ce80f64ff3c7f5cf0679508ec5eb83948278a31c1d49c53abe2d8416fc4f3	63
\.


COPY public.revisions (id, project_id, commit, subfolder, subject, author, committed_at, synced_at, project_file, folders, targets, errors, warnings, problems, branch, commits) FROM stdin;
01a2cf0d-7fa2-775f-a6c6-37c094b6193a	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	b1db640b3634c01b0d477f999b750f3030f80ac3	\N	Change	Author	2027-01-01 02:21:37+00	2027-01-01 02:21:38.082251+00	polder.yml	["tables"]	[{"name":"dev","valid":true},{"name":"prod","valid":true}]	0	0	[]	main	[{"commit":"b1db640b3634c01b0d477f999b750f3030f80ac3","emails":["author@example.com"]}]
01a2cf0d-831e-73a1-9028-a0b3c1093028	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	7d900f0965cc33dbfbb63229e9cbfee524864e1e	\N	Adopt the changes to dev.iot.readings in dev	Admin	2027-01-01 02:21:38+00	2027-01-01 02:21:38.974191+00	polder.yml	["tables"]	[{"name":"dev","valid":true},{"name":"prod","valid":true}]	0	0	[]	main	[{"commit":"7d900f0965cc33dbfbb63229e9cbfee524864e1e","emails":["admin@example.com"]}]
01a2cf0d-852f-7602-804a-0ac0e6a84bff	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	049be10d01ea4e688651929e0d263cd1bbac0265	\N	Change	Author	2027-01-01 02:21:39+00	2027-01-01 02:21:39.50326+00	polder.yml	["maintenance","tables"]	[{"name":"dev","valid":true},{"name":"prod","valid":true}]	0	0	[]	main	[{"commit":"049be10d01ea4e688651929e0d263cd1bbac0265","emails":["author@example.com"]}]
01a2cf0d-8786-70e0-8702-83ca5d948e5d	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	72ca030a860d9018d3202b39b49286a1e8fabd48	\N	Start the project	Admin	2027-01-01 02:21:40+00	2027-01-01 02:21:40.102618+00	polder.yml	["maintenance","tables"]	[{"name":"dev","valid":true}]	0	0	[]	main	[{"commit":"72ca030a860d9018d3202b39b49286a1e8fabd48","emails":["admin@example.com"]}]
01a2cf0d-8835-7553-9b8f-de2ecb7a6eb0	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	d075dd0d853935ec004d6cd5f6f068fb3a66db76	\N	Import main.iot from dev	Admin	2027-01-01 02:21:40+00	2027-01-01 02:21:40.277619+00	polder.yml	["maintenance","tables"]	[{"name":"dev","valid":true}]	0	0	[]	main	[{"commit":"d075dd0d853935ec004d6cd5f6f068fb3a66db76","emails":["admin@example.com"]}]
01a2cf0d-8939-75e7-b514-a29be742c558	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	963aafd7ebf325895ca5f0899f488d148f9f2602	\N	Change	Author	2027-01-01 02:21:40+00	2027-01-01 02:21:40.53707+00	polder.yml	["maintenance","tables"]	[{"name":"dev","valid":true},{"name":"prod","valid":true}]	0	0	[]	main	[{"commit":"963aafd7ebf325895ca5f0899f488d148f9f2602","emails":["author@example.com"]}]
\.


COPY public.run_cells (run_id, job, location, rule, cell, status, is_of_table, version, files, bytes, rows_deleted, files_compacted, files_deleted, bytes_freed, bytes_backed_up) FROM stdin;
01a2cf0d-8598-7423-9859-90ebf057b2b7	nightly	/tmp/polder-release/lake/raw	0	{"job":"nightly","location":"/tmp/polder-release/lake/raw","name":null,"rule":0,"status":"done","outcome":{"type":"backup","stored_at":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f43fa74b","tables":2,"files_copied":4,"bytes_copied":4150,"files_unchanged":0,"missed":[],"notes":[]},"before":null,"after":null}	done	f	\N	\N	\N	0	0	0	0	4150
01a2cf0d-8598-7423-9859-90ebf057b2b7	nightly	/tmp/polder-release/lake/raw/held	1	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":1,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2cf0d-8598-7423-9859-90ebf057b2b7	nightly	/tmp/polder-release/lake/raw/events	1	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":1,"status":"done","outcome":{"type":"retention","cutoff":"2026-12-02T02:21:39.606841164Z","rows_deleted":1,"files_removed":1,"files_added":1,"evidence":null,"notes":[]},"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":1,"files":1,"bytes":410,"rows":1}}	done	t	1	1	410	1	0	0	0	0
01a2cf0d-8598-7423-9859-90ebf057b2b7	nightly	/tmp/polder-release/lake/raw/held	2	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":2,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2cf0d-8598-7423-9859-90ebf057b2b7	nightly	/tmp/polder-release/lake/raw/events	2	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":2,"status":"done","outcome":{"type":"optimize","files_removed":0,"files_added":0,"bytes_rewritten":0,"zorder_by":[],"notes":[]},"before":{"version":1,"files":1,"bytes":410,"rows":1},"after":{"version":1,"files":1,"bytes":410,"rows":1}}	done	t	1	1	410	0	0	0	0	0
01a2cf0d-8598-7423-9859-90ebf057b2b7	nightly	/tmp/polder-release/lake/raw/held	3	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":3,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2cf0d-8598-7423-9859-90ebf057b2b7	nightly	/tmp/polder-release/lake/raw/events	3	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":3,"status":"done","outcome":{"type":"vacuum","window_hours":168,"window_set_by":"rule","files_deleted":0,"bytes_freed":0,"files_kept_in_doubt":0,"time_travel_from":{"version":0,"at":"2027-01-01T02:21:39.438Z"},"change_feed_from":null,"remedy":null,"notes":[]},"before":{"version":1,"files":1,"bytes":410,"rows":1},"after":{"version":1,"files":1,"bytes":410,"rows":1}}	done	t	1	1	410	0	0	0	0	0
01a2cf0d-8622-70cb-bd85-851264df403a	nightly	/tmp/polder-release/lake/raw/events	1	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":1,"status":"done","outcome":{"type":"retention","cutoff":"2026-12-02T02:21:39.744843084Z","rows_deleted":1,"files_removed":1,"files_added":1,"evidence":{"table":"/tmp/polder-release/lake/raw/events","run":"01a2cf0d-8622-70cb-bd85-851264df403a","job":"nightly","user":"Admin","deleted_at":"2027-01-01T02:21:39.808229638Z","column":"at","cutoff":"2026-12-02T02:21:39.744843084Z","rows":1,"version_before":0,"version_after":1,"traced_at":"2027-01-01T02:21:39.811151658Z","survives_in":{"old_files":1,"files_behind_deletion_vectors":0,"live_files":0,"change_data_files":0,"backups":["/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353"],"not_checked":[]}},"notes":[]},"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":1,"files":1,"bytes":832,"rows":1}}	done	t	1	1	832	1	0	0	0	0
01a2cf0d-8622-70cb-bd85-851264df403a	nightly	/tmp/polder-release/lake/raw	0	{"job":"nightly","location":"/tmp/polder-release/lake/raw","name":null,"rule":0,"status":"done","outcome":{"type":"backup","stored_at":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2027-01-01T022139Z-f2484353","tables":2,"files_copied":4,"bytes_copied":4150,"files_unchanged":0,"missed":[],"notes":[]},"before":null,"after":null}	done	f	\N	\N	\N	0	0	0	0	4150
01a2cf0d-8622-70cb-bd85-851264df403a	nightly	/tmp/polder-release/lake/raw/held	2	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":2,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2cf0d-8622-70cb-bd85-851264df403a	nightly	/tmp/polder-release/lake/raw/held	1	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":1,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2cf0d-8622-70cb-bd85-851264df403a	nightly	/tmp/polder-release/lake/raw/events	2	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":2,"status":"done","outcome":{"type":"optimize","files_removed":0,"files_added":0,"bytes_rewritten":0,"zorder_by":[],"notes":[]},"before":{"version":1,"files":1,"bytes":832,"rows":1},"after":{"version":1,"files":1,"bytes":832,"rows":1}}	done	t	1	1	832	0	0	0	0	0
01a2cf0d-8622-70cb-bd85-851264df403a	nightly	/tmp/polder-release/lake/raw/held	3	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":3,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2cf0d-8622-70cb-bd85-851264df403a	nightly	/tmp/polder-release/lake/raw/events	3	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":3,"status":"done","outcome":{"type":"vacuum","window_hours":168,"window_set_by":"rule","files_deleted":0,"bytes_freed":0,"files_kept_in_doubt":0,"time_travel_from":{"version":0,"at":"2027-01-01T02:21:39.438Z"},"change_feed_from":null,"remedy":null,"notes":[]},"before":{"version":1,"files":1,"bytes":832,"rows":1},"after":{"version":1,"files":1,"bytes":832,"rows":1}}	done	t	1	1	832	0	0	0	0	0
\.


COPY public.runs (id, project_id, environment_id, revision_id, number, mode, lake, job_names, jobs, warnings, requested, overtaken, task_id, totals) FROM stdin;
01a2cf0d-8598-7423-9859-90ebf057b2b7	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-852f-7602-804a-0ac0e6a84bff	1	preview	"/tmp/polder-release/lake"	{nightly}	[{"name":"nightly","file":"maintenance/jobs.yml","paths":["raw"],"tables":[],"exclude":[],"schedule":null,"rules":[{"type":"backup","name":"Nightly","mode":"archive","keep_days":null},{"type":"retention","column":"at","days":30,"max_delete_percent":null,"zone":null,"purge":false},{"type":"optimize","zorder_by":[]},{"type":"vacuum","hours":168}]}]	[]	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:39.606841164Z"}	Run 2 has been started since.	01a2cf0d-859b-72e8-ad87-70425cce83ac	{"tables":2,"cells":7,"done":4,"skipped":3,"overdue":0,"failed":0,"rows_deleted":1,"files_compacted":0,"files_deleted":0,"bytes_freed":0,"bytes_backed_up":4150}
01a2cf0d-8622-70cb-bd85-851264df403a	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-852f-7602-804a-0ac0e6a84bff	2	run	"/tmp/polder-release/lake"	{nightly}	[{"name":"nightly","file":"maintenance/jobs.yml","paths":["raw"],"tables":[],"exclude":[],"schedule":null,"rules":[{"type":"backup","name":"Nightly","mode":"archive","keep_days":null},{"type":"retention","column":"at","days":30,"max_delete_percent":null,"zone":null,"purge":false},{"type":"optimize","zorder_by":[]},{"type":"vacuum","hours":168}]}]	[]	{"by":{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"},"at":"2027-01-01T02:21:39.744843084Z"}	The environment has moved to another revision since this run began.	01a2cf0d-8626-7693-8878-79e56c0ff7a0	{"tables":2,"cells":7,"done":4,"skipped":3,"overdue":0,"failed":0,"rows_deleted":1,"files_compacted":0,"files_deleted":0,"bytes_freed":0,"bytes_backed_up":4150}
\.


COPY public.scans (id, environment_id, task_id, counts) FROM stdin;
01a2cf0d-8122-759f-9548-2aede19abff5	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8121-778f-8123-5f9c750857db	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2cf0d-81c8-7206-a9c8-00d6e4ccc5c4	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-81c5-757c-b408-a06656e55cdf	{"in_sync":0,"pending":0,"drifted":1,"unmanaged":0,"not_read":0}
01a2cf0d-8333-74e3-9d98-c2d9f55dd3a9	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8332-74c5-a419-6c82f092de1b	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2cf0d-837a-7301-974f-6b903726d005	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8378-71ba-84d8-0e7c1e190133	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2cf0d-8738-73d6-b8dc-01f2c10a49eb	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8737-7437-b07b-21af4814f460	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2cf0d-8848-74f0-ab7c-af354de35e9a	01a2cf0d-878c-7328-bf4e-bfb157ffb762	01a2cf0d-8847-7171-8334-600ec395a8cf	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2cf0d-88a6-75e7-8a04-4fa97533343e	01a2cf0d-878c-7328-bf4e-bfb157ffb762	01a2cf0d-88a6-75e7-8a04-4fa898bbbc4e	{"in_sync":0,"pending":0,"drifted":1,"unmanaged":0,"not_read":0}
\.


COPY public.seaql_migrations (version, applied_at) FROM stdin;
0001_initial	1798770097
0002_maintenance	1798770097
0003_people	1798770097
0004_approvals	1798770097
0005_notices	1798770097
0006_git	1798770097
0007_warehouses	1798770097
0008_estate	1798770097
0009_impact	1798770097
0010_kept_repositories	1798770097
0011_scale	1798770097
\.


COPY public.sessions (id, user_id, refresh_token_hash, created_at, expires_at, by_password) FROM stdin;
01a2cf0d-7ec0-75e8-93f6-344b162ff6c8	01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	105d70541702f33410a8da6c3e0ee2c517c8ca93502b76baca595d638ba92d05	2027-01-01 02:21:37.856025+00	2027-01-15 02:21:37.856025+00	t
01a2cf0d-84c1-77ee-8b82-bac84c9f6c0c	01a2cf0d-84a0-751d-9795-d8612e5d6353	d66e8781999bc9aa9f7201db32530c7df1730a9b3e24557ff758b46b076244f4	2027-01-01 02:21:39.393558+00	2027-01-15 02:21:39.393558+00	t
\.


COPY public.sign_in_settings (id, passwords, provider, sealed_client_secret) FROM stdin;
0e741b64-5873-4a8a-a7b5-f1f37f3cf4a2	t	\N	\N
\.


COPY public.sso_attempts (state, joining_user_id, link_hash, session_id, return_to, expires_at) FROM stdin;
\.


COPY public.step_runs (plan_id, step, record, started_at, finished_at) FROM stdin;
01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	0	{"step":0,"status":"done","version_before":null,"error":null}	2027-01-01 02:21:38.349936+00	2027-01-01 02:21:38.355409+00
01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	1	{"step":1,"status":"done","version_before":null,"error":null}	2027-01-01 02:21:38.35774+00	2027-01-01 02:21:38.362938+00
01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	2	{"step":2,"status":"done","version_before":0,"error":null}	2027-01-01 02:21:38.370543+00	2027-01-01 02:21:38.380381+00
\.


COPY public.task_log_lines (task_id, sequence, at, text) FROM stdin;
01a2cf0d-7f12-7766-8f97-754bd04a28d6	1	2027-01-01 02:21:38.040524+00	Fetching main from the repository /tmp/polder-release/specs.
01a2cf0d-7f12-7766-8f97-754bd04a28d6	2	2027-01-01 02:21:38.09457+00	Synced b1db640.
01a2cf0d-7ff8-71c4-838b-97f802491ef7	3	2027-01-01 02:21:38.195328+00	Comparing 1 spec with what is live.
01a2cf0d-7ff8-71c4-838b-97f802491ef7	4	2027-01-01 02:21:38.231092+00	The plan has 3 steps.
01a2cf0d-8099-723e-a490-f515872a3313	5	2027-01-01 02:21:38.353207+00	Step 1 of 3, dev.iot: Create schema
01a2cf0d-8099-723e-a490-f515872a3313	6	2027-01-01 02:21:38.356953+00	Step 1 is done.
01a2cf0d-8099-723e-a490-f515872a3313	7	2027-01-01 02:21:38.35924+00	Step 2 of 3, dev.iot.readings: Create table
01a2cf0d-8099-723e-a490-f515872a3313	8	2027-01-01 02:21:38.365516+00	Step 2 is done.
01a2cf0d-8099-723e-a490-f515872a3313	9	2027-01-01 02:21:38.373709+00	Step 3 of 3, dev.iot.readings: Grant SELECT to analysts
01a2cf0d-8099-723e-a490-f515872a3313	10	2027-01-01 02:21:38.383974+00	Step 3 is done.
01a2cf0d-8099-723e-a490-f515872a3313	11	2027-01-01 02:21:38.389943+00	Comparing 1 spec with what is live.
01a2cf0d-8099-723e-a490-f515872a3313	12	2027-01-01 02:21:38.418107+00	Applied 3 steps.
01a2cf0d-8121-778f-8123-5f9c750857db	13	2027-01-01 02:21:38.482981+00	Comparing 1 spec with what is live.
01a2cf0d-8121-778f-8123-5f9c750857db	14	2027-01-01 02:21:38.495728+00	Found 1 in sync.
01a2cf0d-81c5-757c-b408-a06656e55cdf	15	2027-01-01 02:21:38.652055+00	Comparing 1 spec with what is live.
01a2cf0d-81c5-757c-b408-a06656e55cdf	16	2027-01-01 02:21:38.704715+00	Found 1 drifted.
01a2cf0d-826e-72a9-ac2c-5c85c4e379f7	17	2027-01-01 02:21:38.831789+00	Making the edits on b1db640.
01a2cf0d-826e-72a9-ac2c-5c85c4e379f7	18	2027-01-01 02:21:38.847928+00	Pushing 7d900f0 to polder/adopt-20270101-39dbb3.
01a2cf0d-826e-72a9-ac2c-5c85c4e379f7	19	2027-01-01 02:21:38.871837+00	Pushed polder/adopt-20270101-39dbb3.
01a2cf0d-82f9-76dd-b623-91a9cac64d7c	20	2027-01-01 02:21:38.950135+00	Fetching main from the repository /tmp/polder-release/specs.
01a2cf0d-82f9-76dd-b623-91a9cac64d7c	21	2027-01-01 02:21:38.999883+00	Synced 7d900f0.
01a2cf0d-8332-74c5-a419-6c82f092de1b	22	2027-01-01 02:21:39.014528+00	Comparing 1 spec with what is live.
01a2cf0d-8332-74c5-a419-6c82f092de1b	23	2027-01-01 02:21:39.029433+00	Found 1 in sync.
01a2cf0d-8378-71ba-84d8-0e7c1e190133	24	2027-01-01 02:21:39.082801+00	Comparing 1 spec with what is live.
01a2cf0d-8378-71ba-84d8-0e7c1e190133	25	2027-01-01 02:21:39.094257+00	Found 1 in sync.
01a2cf0d-83ce-70ac-82b5-bc0226a68e6d	26	2027-01-01 02:21:39.17044+00	Comparing 1 spec with what is live.
01a2cf0d-83ce-70ac-82b5-bc0226a68e6d	27	2027-01-01 02:21:39.190216+00	The plan has 0 steps.
01a2cf0d-8480-762f-958b-ed6ed2f9cc7d	28	2027-01-01 02:21:39.342419+00	Fetching main from the repository /tmp/polder-release/specs.
01a2cf0d-8480-762f-958b-ed6ed2f9cc7d	29	2027-01-01 02:21:39.372683+00	Nothing is new as of 7d900f0.
01a2cf0d-8502-7347-972e-f42367703cc2	30	2027-01-01 02:21:39.47041+00	Fetching main from the repository /tmp/polder-release/specs.
01a2cf0d-8502-7347-972e-f42367703cc2	31	2027-01-01 02:21:39.532672+00	Synced 049be10.
01a2cf0d-8549-7383-85a1-e5e8a675e1f5	32	2027-01-01 02:21:39.549117+00	Comparing 1 spec with what is live.
01a2cf0d-8549-7383-85a1-e5e8a675e1f5	33	2027-01-01 02:21:39.582593+00	The plan has 0 steps.
01a2cf0d-859b-72e8-ad87-70425cce83ac	34	2027-01-01 02:21:39.635218+00	nightly has 7 steps.
01a2cf0d-859b-72e8-ad87-70425cce83ac	35	2027-01-01 02:21:39.650825+00	nightly, raw: backup is done.
01a2cf0d-859b-72e8-ad87-70425cce83ac	36	2027-01-01 02:21:39.660752+00	nightly, raw/held: retention is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2cf0d-859b-72e8-ad87-70425cce83ac	37	2027-01-01 02:21:39.664741+00	nightly, raw/events: retention is done.
01a2cf0d-859b-72e8-ad87-70425cce83ac	38	2027-01-01 02:21:39.67177+00	nightly, raw/held: optimize is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2cf0d-859b-72e8-ad87-70425cce83ac	39	2027-01-01 02:21:39.674075+00	nightly, raw/events: optimize is done.
01a2cf0d-859b-72e8-ad87-70425cce83ac	40	2027-01-01 02:21:39.681936+00	nightly, raw/held: vacuum is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2cf0d-859b-72e8-ad87-70425cce83ac	41	2027-01-01 02:21:39.68398+00	nightly, raw/events: vacuum is done.
01a2cf0d-859b-72e8-ad87-70425cce83ac	42	2027-01-01 02:21:39.692491+00	It would delete 1 row and 0 files in 2 tables, with 0 failures.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	43	2027-01-01 02:21:39.772542+00	nightly has 7 steps.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	44	2027-01-01 02:21:39.795848+00	nightly, raw: backup is done.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	45	2027-01-01 02:21:39.802766+00	nightly, raw/held: retention is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	46	2027-01-01 02:21:39.806262+00	nightly, raw/held: optimize is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	47	2027-01-01 02:21:39.810122+00	nightly, raw/held: vacuum is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	48	2027-01-01 02:21:39.813993+00	nightly, raw/events: retention is done.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	49	2027-01-01 02:21:39.821775+00	nightly, raw/events: optimize is done.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	50	2027-01-01 02:21:39.82664+00	nightly, raw/events: vacuum is done.
01a2cf0d-8626-7693-8878-79e56c0ff7a0	51	2027-01-01 02:21:39.843859+00	It deleted 1 row and 0 files in 2 tables, with 0 failures.
01a2cf0d-86b3-7527-af9a-9196ffd07bd2	52	2027-01-01 02:21:39.918073+00	It waits for an approval.
01a2cf0d-8719-7335-9255-fcd7ef22c7ec	53	2027-01-01 02:21:40.013762+00	Restore raw/events from the backup Nightly, to restored/events.
01a2cf0d-8719-7335-9255-fcd7ef22c7ec	54	2027-01-01 02:21:40.025748+00	It is applied.
01a2cf0d-8737-7437-b07b-21af4814f460	55	2027-01-01 02:21:40.035439+00	Comparing 1 spec with what is live.
01a2cf0d-8737-7437-b07b-21af4814f460	56	2027-01-01 02:21:40.045551+00	Found 1 in sync.
01a2cf0d-8791-75ed-905b-bd88e0ca84d1	57	2027-01-01 02:21:40.123295+00	Reading main.iot.
01a2cf0d-8791-75ed-905b-bd88e0ca84d1	58	2027-01-01 02:21:40.137547+00	Wrote 1 spec.
01a2cf0d-87da-71af-b215-217456c4022d	59	2027-01-01 02:21:40.241166+00	Committed d075dd0.
01a2cf0d-880c-727a-aa6e-19c19766046d	60	2027-01-01 02:21:40.252784+00	Fetching main from the repository that Polder keeps.
01a2cf0d-880c-727a-aa6e-19c19766046d	61	2027-01-01 02:21:40.298952+00	Synced d075dd0.
01a2cf0d-8847-7171-8334-600ec395a8cf	62	2027-01-01 02:21:40.309296+00	Comparing 1 spec with what is live.
01a2cf0d-8847-7171-8334-600ec395a8cf	63	2027-01-01 02:21:40.326482+00	Found 1 in sync.
01a2cf0d-88a6-75e7-8a04-4fa898bbbc4e	64	2027-01-01 02:21:40.400898+00	Comparing 1 spec with what is live.
01a2cf0d-88a6-75e7-8a04-4fa898bbbc4e	65	2027-01-01 02:21:40.438093+00	Found 1 drifted.
01a2cf0d-890c-7335-91d6-be0d9c6e70b1	66	2027-01-01 02:21:40.503245+00	Fetching main from the repository /tmp/polder-release/specs.
01a2cf0d-890c-7335-91d6-be0d9c6e70b1	67	2027-01-01 02:21:40.56853+00	Synced 963aafd.
01a2cf0d-8955-7305-a867-6cfdf3eb0057	68	2027-01-01 02:21:40.582855+00	Comparing 2 specs with what is live.
01a2cf0d-8955-7305-a867-6cfdf3eb0057	69	2027-01-01 02:21:40.631854+00	The plan has 2 steps.
01a2cf0d-89f2-7759-b4a1-e700ebb8a7d3	70	2027-01-01 02:21:40.743133+00	Comparing 2 specs with what is live.
01a2cf0d-89f2-7759-b4a1-e700ebb8a7d3	71	2027-01-01 02:21:40.781962+00	The plan has 2 steps.
\.


COPY public.tasks (id, kind, state, exclusive_key, attempt, lost_attempts, lease_expires_at, cancel_requested, progress, error, project_id, environment_id, plan_id, proposal_id, requested_by, created_at, started_at, finished_at, places, run_id, intervention_id) FROM stdin;
01a2cf0d-7f12-7766-8f97-754bd04a28d6	sync	succeeded	git:01a2cf0d-7f10-73d8-8e7a-ec7a53163158	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:37.936562+00	2027-01-01 02:21:37.944192+00	2027-01-01 02:21:38.095095+00	{}	\N	\N
01a2cf0d-826e-72a9-ac2c-5c85c4e379f7	export	succeeded	git:01a2cf0d-7f10-73d8-8e7a-ec7a53163158	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	01a2cf0d-825f-750e-be11-1be96839dbb3	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:38.794865+00	2027-01-01 02:21:38.802129+00	2027-01-01 02:21:38.872445+00	{}	\N	\N
01a2cf0d-7ff8-71c4-838b-97f802491ef7	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:38.165829+00	2027-01-01 02:21:38.174526+00	2027-01-01 02:21:38.231626+00	{}	\N	\N
01a2cf0d-8502-7347-972e-f42367703cc2	sync	succeeded	git:01a2cf0d-7f10-73d8-8e7a-ec7a53163158	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:39.457143+00	2027-01-01 02:21:39.461569+00	2027-01-01 02:21:39.532882+00	{}	\N	\N
01a2cf0d-82f9-76dd-b623-91a9cac64d7c	sync	succeeded	git:01a2cf0d-7f10-73d8-8e7a-ec7a53163158	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:38.935532+00	2027-01-01 02:21:38.940569+00	2027-01-01 02:21:39.000956+00	{}	\N	\N
01a2cf0d-8099-723e-a490-f515872a3313	apply	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	{"done":3,"total":3}	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-7ff6-7353-beb2-574ef2aeb55f	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:38.322879+00	2027-01-01 02:21:38.333456+00	2027-01-01 02:21:38.418534+00	{/tmp/polder-release/lake/}	\N	\N
01a2cf0d-8332-74c5-a419-6c82f092de1b	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:38.976531+00	2027-01-01 02:21:39.005062+00	2027-01-01 02:21:39.029649+00	{}	\N	\N
01a2cf0d-8121-778f-8123-5f9c750857db	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:38.464472+00	2027-01-01 02:21:38.469284+00	2027-01-01 02:21:38.496042+00	{}	\N	\N
01a2cf0d-81c5-757c-b408-a06656e55cdf	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:38.626491+00	2027-01-01 02:21:38.63772+00	2027-01-01 02:21:38.705006+00	{}	\N	\N
01a2cf0d-8626-7693-8878-79e56c0ff7a0	maintain	succeeded	\N	1	0	\N	f	{"done":7,"total":7}	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:39.743537+00	2027-01-01 02:21:39.755489+00	2027-01-01 02:21:39.844187+00	{/tmp/polder-release/lake/,s3://archive/,/tmp/polder-release/backups/dev/}	01a2cf0d-8622-70cb-bd85-851264df403a	\N
01a2cf0d-8378-71ba-84d8-0e7c1e190133	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:39.062217+00	2027-01-01 02:21:39.071177+00	2027-01-01 02:21:39.094496+00	{}	\N	\N
01a2cf0d-8549-7383-85a1-e5e8a675e1f5	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8549-7383-85a1-e5e7776119cb	\N	{"id":null,"name":"Polder"}	2027-01-01 02:21:39.506379+00	2027-01-01 02:21:39.535805+00	2027-01-01 02:21:39.583742+00	{}	\N	\N
01a2cf0d-83ce-70ac-82b5-bc0226a68e6d	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-83cd-71df-8c86-01a62ea80aa6	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:39.148219+00	2027-01-01 02:21:39.154034+00	2027-01-01 02:21:39.190428+00	{}	\N	\N
01a2cf0d-8480-762f-958b-ed6ed2f9cc7d	sync	succeeded	git:01a2cf0d-7f10-73d8-8e7a-ec7a53163158	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:39.327654+00	2027-01-01 02:21:39.332248+00	2027-01-01 02:21:39.373134+00	{}	\N	\N
01a2cf0d-86b3-7527-af9a-9196ffd07bd2	plan_intervention	succeeded	\N	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:39.889669+00	2027-01-01 02:21:39.89524+00	2027-01-01 02:21:39.918345+00	{}	\N	01a2cf0d-86b3-7527-af9a-919549f342c6
01a2cf0d-8737-7437-b07b-21af4814f460	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:40.019499+00	2027-01-01 02:21:40.028372+00	2027-01-01 02:21:40.045769+00	{}	\N	\N
01a2cf0d-859b-72e8-ad87-70425cce83ac	preview	succeeded	\N	1	0	\N	f	{"done":7,"total":7}	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:39.605149+00	2027-01-01 02:21:39.616209+00	2027-01-01 02:21:39.692774+00	{}	01a2cf0d-8598-7423-9859-90ebf057b2b7	\N
01a2cf0d-8719-7335-9255-fcd7ef22c7ec	intervene	succeeded	\N	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:39.989131+00	2027-01-01 02:21:39.996653+00	2027-01-01 02:21:40.025899+00	{/tmp/polder-release/lake/,s3://archive/,/tmp/polder-release/backups/dev/}	\N	01a2cf0d-86b3-7527-af9a-919549f342c6
01a2cf0d-8791-75ed-905b-bd88e0ca84d1	import	succeeded	\N	1	0	\N	f	\N	\N	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	01a2cf0d-8790-729d-9491-0f9f21108521	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:40.074782+00	2027-01-01 02:21:40.11705+00	2027-01-01 02:21:40.137715+00	{}	\N	\N
01a2cf0d-87da-71af-b215-217456c4022d	export	succeeded	git:01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	1	0	\N	f	\N	\N	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	01a2cf0d-8790-729d-9491-0f9f21108521	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:40.183708+00	2027-01-01 02:21:40.189274+00	2027-01-01 02:21:40.241377+00	{}	\N	\N
01a2cf0d-880c-727a-aa6e-19c19766046d	sync	succeeded	git:01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	1	0	\N	f	\N	\N	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	\N	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:40.234352+00	2027-01-01 02:21:40.243851+00	2027-01-01 02:21:40.299106+00	{}	\N	\N
01a2cf0d-8847-7171-8334-600ec395a8cf	scan	succeeded	lake:/tmp/polder-release/found	1	0	\N	f	\N	\N	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:40.280814+00	2027-01-01 02:21:40.302329+00	2027-01-01 02:21:40.326648+00	{}	\N	\N
01a2cf0d-88a6-75e7-8a04-4fa898bbbc4e	scan	succeeded	lake:/tmp/polder-release/found	1	0	\N	f	\N	\N	01a2cf0d-876a-702d-b6b6-8c21e1c32e6c	01a2cf0d-878c-7328-bf4e-bfb157ffb762	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:40.388435+00	2027-01-01 02:21:40.393256+00	2027-01-01 02:21:40.438301+00	{}	\N	\N
01a2cf0d-890c-7335-91d6-be0d9c6e70b1	sync	succeeded	git:01a2cf0d-7f10-73d8-8e7a-ec7a53163158	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	\N	\N	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:40.491249+00	2027-01-01 02:21:40.495276+00	2027-01-01 02:21:40.56869+00	{}	\N	\N
01a2cf0d-8955-7305-a867-6cfdf3eb0057	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-8955-7305-a867-6cfce2d3f437	\N	{"id":null,"name":"Polder"}	2027-01-01 02:21:40.539925+00	2027-01-01 02:21:40.571396+00	2027-01-01 02:21:40.632166+00	{}	\N	\N
01a2cf0d-89f2-7759-b4a1-e700ebb8a7d3	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2cf0d-7f10-73d8-8e7a-ec7a53163158	01a2cf0d-7fe3-7476-a68e-53d7d8579f72	01a2cf0d-89f1-74cc-b4e5-c1377fd5113a	\N	{"id":"01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70","name":"Admin"}	2027-01-01 02:21:40.720226+00	2027-01-01 02:21:40.72539+00	2027-01-01 02:21:40.782133+00	{}	\N	\N
\.


COPY public.users (id, name, email, password_hash, is_administrator, created_at, kind, email_confirmed, sso_issuer, sso_subject, last_sign_in_at, deactivated_at) FROM stdin;
01a2cf0d-7ebb-77d7-bb38-f6101fcc8c70	Admin	admin@example.com	$argon2id$v=19$m=19456,t=2,p=1$pvru0ACWvMEN8AdhjgEO3Q$xnuEdmnhZCCfX9TTty122wD/4UbPohTOVnIkuI7xifg	t	2027-01-01 02:21:37.851577+00	person	t	\N	\N	2027-01-01 02:21:37.856025+00	\N
01a2cf0d-8496-7330-a1f2-d31b65718cbc	Invited	invited@example.com	\N	f	2027-01-01 02:21:39.350323+00	person	t	\N	\N	\N	\N
01a2cf0d-84a0-751d-9795-d8612e5d6353	Approver	approver@example.com	$argon2id$v=19$m=19456,t=2,p=1$wZToyCyZ0A+dzfi4xbgD2A$Uec1PMdtlUMbxJw6EGTh4MKQD3zz3kDkiI8alOEiv/4	f	2027-01-01 02:21:39.360609+00	person	t	\N	\N	2027-01-01 02:21:39.393558+00	\N
01a2cf0d-84c9-727f-a2f7-5e7f73ab1efc	Pipeline	01a2cf0d-84c9-727f-a2f7-5e7f73ab1efc@service.invalid	\N	f	2027-01-01 02:21:39.401087+00	service	t	\N	\N	\N	\N
\.


COPY public.welcome_links (user_id, token_hash, expires_at) FROM stdin;
01a2cf0d-8496-7330-a1f2-d31b65718cbc	b7f0ac5532874e113f1b5d04a9384c17cb1703f28ea494b8a9a03b5b3abf5ad6	2027-01-08 02:21:39.353616+00
\.


SELECT pg_catalog.setval('public.task_log_lines_sequence_seq', 71, true);


ALTER TABLE ONLY public.access_periods
    ADD CONSTRAINT access_periods_pkey PRIMARY KEY (environment_id, object, since);


ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_token_hash_key UNIQUE (token_hash);


ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT arrivals_pkey PRIMARY KEY (environment_id, revision_id);


ALTER TABLE ONLY public.audit_events
    ADD CONSTRAINT audit_events_pkey PRIMARY KEY (sequence);


ALTER TABLE ONLY public.baselines
    ADD CONSTRAINT baselines_pkey PRIMARY KEY (environment_id, object);


ALTER TABLE ONLY public.blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (sha256);


ALTER TABLE ONLY public.branches
    ADD CONSTRAINT branches_pkey PRIMARY KEY (project_id, name);


ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.environments
    ADD CONSTRAINT environments_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.evidence
    ADD CONSTRAINT evidence_environment_id_location_version_run_key UNIQUE (environment_id, location, version, run);


ALTER TABLE ONLY public.evidence
    ADD CONSTRAINT evidence_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_environment_id_object_subject_key UNIQUE (environment_id, object, subject);


ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_pkey PRIMARY KEY (group_id, user_id);


ALTER TABLE ONLY public.groups
    ADD CONSTRAINT groups_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.interventions
    ADD CONSTRAINT interventions_environment_id_number_key UNIQUE (environment_id, number);


ALTER TABLE ONLY public.interventions
    ADD CONSTRAINT interventions_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (environment_id, name);


ALTER TABLE ONLY public.kept_repositories
    ADD CONSTRAINT kept_repositories_pkey PRIMARY KEY (project_id);


ALTER TABLE ONLY public.live_states
    ADD CONSTRAINT live_states_pkey PRIMARY KEY (environment_id);


ALTER TABLE ONLY public.news
    ADD CONSTRAINT news_pkey PRIMARY KEY (user_id, id);


ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (environment_id, name);


ALTER TABLE ONLY public.password_attempts
    ADD CONSTRAINT password_attempts_pkey PRIMARY KEY (key);


ALTER TABLE ONLY public.plan_contents
    ADD CONSTRAINT plan_contents_pkey PRIMARY KEY (plan_id);


ALTER TABLE ONLY public.plan_merges
    ADD CONSTRAINT plan_merges_pkey PRIMARY KEY (plan_id);


ALTER TABLE ONLY public.plans
    ADD CONSTRAINT plans_environment_id_number_key UNIQUE (environment_id, number);


ALTER TABLE ONLY public.plans
    ADD CONSTRAINT plans_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (environment_id);


ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.pull_request_previews
    ADD CONSTRAINT pull_request_previews_pkey PRIMARY KEY (pull_request_id);


ALTER TABLE ONLY public.pull_requests
    ADD CONSTRAINT pull_requests_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.pull_requests
    ADD CONSTRAINT pull_requests_project_id_url_key UNIQUE (project_id, url);


ALTER TABLE ONLY public.pull_requests
    ADD CONSTRAINT pull_requests_task_id_key UNIQUE (task_id);


ALTER TABLE ONLY public.remarks
    ADD CONSTRAINT remarks_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.revision_files
    ADD CONSTRAINT revision_files_pkey PRIMARY KEY (revision_id, path);


ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.run_cells
    ADD CONSTRAINT run_cells_pkey PRIMARY KEY (run_id, job, location, rule);


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_environment_id_number_key UNIQUE (environment_id, number);


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_task_id_key UNIQUE (task_id);


ALTER TABLE ONLY public.seaql_migrations
    ADD CONSTRAINT seaql_migrations_pkey PRIMARY KEY (version);


ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_refresh_token_hash_key UNIQUE (refresh_token_hash);


ALTER TABLE ONLY public.sign_in_settings
    ADD CONSTRAINT sign_in_settings_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.sso_attempts
    ADD CONSTRAINT sso_attempts_pkey PRIMARY KEY (state);


ALTER TABLE ONLY public.step_runs
    ADD CONSTRAINT step_runs_pkey PRIMARY KEY (plan_id, step);


ALTER TABLE ONLY public.task_log_lines
    ADD CONSTRAINT task_log_lines_pkey PRIMARY KEY (task_id, sequence);


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_email_key UNIQUE (email);


ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_sso_issuer_sso_subject_key UNIQUE (sso_issuer, sso_subject);


ALTER TABLE ONLY public.welcome_links
    ADD CONSTRAINT welcome_links_pkey PRIMARY KEY (user_id);


ALTER TABLE ONLY public.welcome_links
    ADD CONSTRAINT welcome_links_token_hash_key UNIQUE (token_hash);


CREATE INDEX access_periods_environment_id_idx ON public.access_periods USING btree (environment_id) WHERE (until IS NULL);


CREATE INDEX api_tokens_user_id_idx ON public.api_tokens USING btree (user_id);


CREATE INDEX arrivals_revision_id_idx ON public.arrivals USING btree (revision_id);


CREATE INDEX audit_events_action_sequence_idx ON public.audit_events USING btree (action, sequence);


CREATE INDEX audit_events_actor_id_coalesce_sequence_idx ON public.audit_events USING btree (actor_id, COALESCE(project_id, actor_id), sequence) WHERE (actor_id IS NOT NULL);


CREATE INDEX audit_events_actor_id_sequence_idx ON public.audit_events USING btree (actor_id, sequence);


CREATE INDEX audit_events_at_idx ON public.audit_events USING btree (at);


CREATE INDEX audit_events_environment_id_sequence_idx ON public.audit_events USING btree (environment_id, sequence);


CREATE INDEX audit_events_expr_at_idx ON public.audit_events USING btree (((sequence / 4096)), at);


CREATE INDEX audit_events_plan_id_sequence_idx ON public.audit_events USING btree (plan_id, sequence);


CREATE INDEX audit_events_project_id_sequence_idx ON public.audit_events USING btree (project_id, sequence);


CREATE INDEX audit_events_proposal_id_sequence_idx ON public.audit_events USING btree (proposal_id, sequence) WHERE (proposal_id IS NOT NULL);


CREATE INDEX audit_events_tables_idx ON public.audit_events USING gin (tables);


CREATE UNIQUE INDEX channels_project_id_lower_idx ON public.channels USING btree (project_id, lower(name));


CREATE INDEX deliveries_channel_id_created_at_idx ON public.deliveries USING btree (channel_id, created_at);


CREATE INDEX deliveries_channel_id_id_idx ON public.deliveries USING btree (channel_id, id) WHERE (state = 'waiting'::text);


CREATE INDEX deliveries_project_id_id_idx ON public.deliveries USING btree (project_id, id);


CREATE INDEX environments_next_scan_at_idx ON public.environments USING btree (next_scan_at);


CREATE UNIQUE INDEX environments_project_id_lower_idx ON public.environments USING btree (project_id, lower(name));


CREATE INDEX evidence_environment_id_deleted_at_id_idx ON public.evidence USING btree (environment_id, deleted_at, id);


CREATE INDEX findings_widens_access_id_idx ON public.findings USING btree (widens_access, id) WHERE (origin <> 'pending'::text);


CREATE INDEX grants_group_id_idx ON public.grants USING btree (group_id);


CREATE UNIQUE INDEX grants_project_id_coalesce_role_coalesce1_idx ON public.grants USING btree (project_id, COALESCE(environment_id, project_id), role, COALESCE(user_id, group_id));


CREATE INDEX grants_user_id_idx ON public.grants USING btree (user_id);


CREATE INDEX group_members_user_id_idx ON public.group_members USING btree (user_id);


CREATE UNIQUE INDEX groups_lower_idx ON public.groups USING btree (lower(name));


CREATE INDEX holds_environment_id_id_idx ON public.holds USING btree (environment_id, id);


CREATE INDEX holds_state_idx ON public.holds USING btree (state) WHERE (state <> 'lifted'::text);


CREATE INDEX interventions_status_idx ON public.interventions USING btree (status) WHERE (status = ANY (ARRAY['awaiting_approval'::text, 'approved'::text, 'apply_failed'::text]));


CREATE INDEX jobs_next_run_at_idx ON public.jobs USING btree (next_run_at);


CREATE INDEX objects_counterpart_environment_id_idx ON public.objects USING btree (counterpart, environment_id);


CREATE INDEX objects_environment_id_state_name_idx ON public.objects USING btree (environment_id, state, name);


CREATE INDEX password_attempts_forgotten_at_idx ON public.password_attempts USING btree (forgotten_at);


CREATE INDEX plans_apply_at_idx ON public.plans USING btree (apply_at) WHERE (apply_at IS NOT NULL);


CREATE INDEX plans_environment_id_status_idx ON public.plans USING btree (environment_id, status);


CREATE INDEX plans_revision_id_idx ON public.plans USING btree (revision_id);


CREATE INDEX plans_status_idx ON public.plans USING btree (status) WHERE (status = ANY (ARRAY['awaiting_approval'::text, 'approved'::text, 'apply_failed'::text]));


CREATE UNIQUE INDEX projects_lower_idx ON public.projects USING btree (lower(name));


CREATE INDEX proposals_environment_id_id_idx ON public.proposals USING btree (environment_id, id);


CREATE INDEX pull_requests_project_id_state_id_idx ON public.pull_requests USING btree (project_id, state, id);


CREATE INDEX remarks_matter_id_at_idx ON public.remarks USING btree (matter_id, at);


CREATE INDEX requests_environment_id_id_idx ON public.requests USING btree (environment_id, id);


CREATE INDEX requests_environment_id_topic_id_idx ON public.requests USING btree (environment_id, topic, id);


CREATE INDEX requests_status_idx ON public.requests USING btree (status) WHERE (status = ANY (ARRAY['awaiting_approval'::text, 'approved'::text]));


CREATE INDEX revisions_project_id_id_idx ON public.revisions USING btree (project_id, id);


CREATE INDEX run_cells_location_idx ON public.run_cells USING btree (location);


CREATE INDEX runs_task_id_idx ON public.runs USING btree (task_id);


CREATE INDEX scans_environment_id_id_idx ON public.scans USING btree (environment_id, id);


CREATE INDEX sessions_user_id_idx ON public.sessions USING btree (user_id);


CREATE INDEX tasks_created_at_idx ON public.tasks USING btree (created_at);


CREATE INDEX tasks_environment_id_id_idx ON public.tasks USING btree (environment_id, id);


CREATE UNIQUE INDEX tasks_exclusive_key_idx ON public.tasks USING btree (exclusive_key) WHERE (state = 'running'::text);


CREATE INDEX tasks_kind_id_idx ON public.tasks USING btree (kind, id);


CREATE INDEX tasks_plan_id_idx ON public.tasks USING btree (plan_id) WHERE (plan_id IS NOT NULL);


CREATE INDEX tasks_project_id_id_idx ON public.tasks USING btree (project_id, id);


CREATE INDEX tasks_state_id_idx ON public.tasks USING btree (state, id) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text]));


CREATE INDEX tasks_state_id_idx1 ON public.tasks USING btree (state, id);


CREATE UNIQUE INDEX users_lower_idx ON public.users USING btree (lower(name)) WHERE (kind = 'service'::text);


CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit_events FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();


ALTER TABLE ONLY public.access_periods
    ADD CONSTRAINT access_periods_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);


ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT arrivals_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT arrivals_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.baselines
    ADD CONSTRAINT baselines_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.branches
    ADD CONSTRAINT branches_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.branches
    ADD CONSTRAINT branches_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES public.channels(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.environments
    ADD CONSTRAINT environments_last_plan_id_fkey FOREIGN KEY (last_plan_id) REFERENCES public.plans(id);


ALTER TABLE ONLY public.environments
    ADD CONSTRAINT environments_last_scan_id_fkey FOREIGN KEY (last_scan_id) REFERENCES public.scans(id);


ALTER TABLE ONLY public.environments
    ADD CONSTRAINT environments_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.environments
    ADD CONSTRAINT environments_read_revision_id_fkey FOREIGN KEY (read_revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.environments
    ADD CONSTRAINT environments_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.evidence
    ADD CONSTRAINT evidence_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.evidence
    ADD CONSTRAINT evidence_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);


ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_assignee_id_fkey FOREIGN KEY (assignee_id) REFERENCES public.users(id);


ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_group_id_fkey FOREIGN KEY (group_id) REFERENCES public.groups(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);


ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_group_id_fkey FOREIGN KEY (group_id) REFERENCES public.groups(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);


ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_intervention_id_fkey FOREIGN KEY (intervention_id) REFERENCES public.interventions(id);


ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_plan_id_fkey FOREIGN KEY (plan_id) REFERENCES public.plans(id);


ALTER TABLE ONLY public.interventions
    ADD CONSTRAINT interventions_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.interventions
    ADD CONSTRAINT interventions_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.interventions
    ADD CONSTRAINT interventions_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id);


ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_last_run_id_fkey FOREIGN KEY (last_run_id) REFERENCES public.runs(id);


ALTER TABLE ONLY public.kept_repositories
    ADD CONSTRAINT kept_repositories_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.live_states
    ADD CONSTRAINT live_states_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.news
    ADD CONSTRAINT news_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.news
    ADD CONSTRAINT news_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);


ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.plan_contents
    ADD CONSTRAINT plan_contents_plan_id_fkey FOREIGN KEY (plan_id) REFERENCES public.plans(id);


ALTER TABLE ONLY public.plan_merges
    ADD CONSTRAINT plan_merges_plan_id_fkey FOREIGN KEY (plan_id) REFERENCES public.plans(id);


ALTER TABLE ONLY public.plans
    ADD CONSTRAINT plans_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.plans
    ADD CONSTRAINT plans_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.plans
    ADD CONSTRAINT plans_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.policies
    ADD CONSTRAINT policies_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_last_sync_id_fkey FOREIGN KEY (last_sync_id) REFERENCES public.tasks(id);


ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_latest_revision_id_fkey FOREIGN KEY (latest_revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_pull_request_id_fkey FOREIGN KEY (pull_request_id) REFERENCES public.pull_requests(id);


ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id);


ALTER TABLE ONLY public.pull_request_previews
    ADD CONSTRAINT pull_request_previews_pull_request_id_fkey FOREIGN KEY (pull_request_id) REFERENCES public.pull_requests(id);


ALTER TABLE ONLY public.pull_requests
    ADD CONSTRAINT pull_requests_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.pull_requests
    ADD CONSTRAINT pull_requests_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.pull_requests
    ADD CONSTRAINT pull_requests_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id);


ALTER TABLE ONLY public.remarks
    ADD CONSTRAINT remarks_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);


ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.revision_files
    ADD CONSTRAINT revision_files_blob_sha256_fkey FOREIGN KEY (blob_sha256) REFERENCES public.blobs(sha256);


ALTER TABLE ONLY public.revision_files
    ADD CONSTRAINT revision_files_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.run_cells
    ADD CONSTRAINT run_cells_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revisions(id);


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id);


ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id);


ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);


ALTER TABLE ONLY public.sso_attempts
    ADD CONSTRAINT sso_attempts_joining_user_id_fkey FOREIGN KEY (joining_user_id) REFERENCES public.users(id);


ALTER TABLE ONLY public.sso_attempts
    ADD CONSTRAINT sso_attempts_link_hash_fkey FOREIGN KEY (link_hash) REFERENCES public.welcome_links(token_hash) ON DELETE CASCADE;


ALTER TABLE ONLY public.sso_attempts
    ADD CONSTRAINT sso_attempts_session_id_fkey FOREIGN KEY (session_id) REFERENCES public.sessions(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.step_runs
    ADD CONSTRAINT step_runs_plan_id_fkey FOREIGN KEY (plan_id) REFERENCES public.plans(id);


ALTER TABLE ONLY public.task_log_lines
    ADD CONSTRAINT task_log_lines_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id);


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id);


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_intervention_id_fkey FOREIGN KEY (intervention_id) REFERENCES public.interventions(id) DEFERRABLE INITIALLY DEFERRED;


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_plan_id_fkey FOREIGN KEY (plan_id) REFERENCES public.plans(id);


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_proposal_id_fkey FOREIGN KEY (proposal_id) REFERENCES public.proposals(id);


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) DEFERRABLE INITIALLY DEFERRED;


ALTER TABLE ONLY public.welcome_links
    ADD CONSTRAINT welcome_links_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);


--
-- PostgreSQL database dump complete
--


