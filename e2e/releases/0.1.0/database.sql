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
    state text NOT NULL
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
01a2ce7b-9e98-7174-8cc2-c38285979b58	dev.iot	2026-12-31 23:42:19.459321+00	\N	{"owner":null,"grants":{},"unexpected":{}}
01a2ce7b-9e98-7174-8cc2-c38285979b58	dev.iot.readings	2026-12-31 23:42:19.459321+00	\N	{"owner":null,"grants":{"analysts":["SELECT"]},"unexpected":{}}
01a2ce7b-c055-7678-bef5-3e574c067ccf	main.iot	2026-12-31 23:42:28.050942+00	\N	{"owner":null,"grants":{},"unexpected":{}}
01a2ce7b-c055-7678-bef5-3e574c067ccf	main.iot.levels	2026-12-31 23:42:28.050942+00	\N	{"owner":null,"grants":{},"unexpected":{}}
\.


COPY public.api_tokens (id, user_id, name, token_hash, scope, created_at, expires_at, last_used_at) FROM stdin;
01a2ce7b-b5e6-77a2-9296-8b7b8880501c	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Reports	81684246731d0ac98a0f4649115658eaa661a1fc242e97354af2796039b864a6	{"roles":["viewer"],"project_id":null,"environment_id":null}	2026-12-31 23:42:23.7189+00	2027-01-01 23:42:23.7189+00	\N
\.


COPY public.arrivals (environment_id, revision_id, has_succeeded) FROM stdin;
01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9cb4-7474-a789-f70b9d286e74	t
01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-af9f-74ba-aa24-99c512de805b	t
01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b6c3-75fa-97c8-47ba7387c963	t
01a2ce7b-c055-7678-bef5-3e574c067ccf	01a2ce7b-bffa-77c6-a7b5-8de21f170bcb	f
01a2ce7b-c055-7678-bef5-3e574c067ccf	01a2ce7b-c58e-7119-953a-54200cbf9bec	f
01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	f
\.


COPY public.audit_events (sequence, at, actor_id, actor_name, action, summary, project_id, environment_id, plan_id, proposal_id, details, hash, tables) FROM stdin;
1	2026-12-31 23:42:16.68868+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	user_created	became the first administrator	\N	\N	\N	\N	{"after":{"email":"admin@example.com","email_confirmed":true,"has_password":true,"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","is_administrator":true,"kind":"person","name":"Admin","sso_issuer":null,"sso_subject":null,"state":"active"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	80aef6495c9042b598b922adcf01c0046048cb56a0decf1df1a1022bc45529a7	{}
2	2026-12-31 23:42:16.690305+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	signed_in	signed in	\N	\N	\N	\N	{"address":"127.0.0.1","method":"password","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	b76ab61101094bc6acde8656dafece4d267eb600a303fd3965171f51fe8496c5	{}
3	2026-12-31 23:42:16.901938+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	project_created	created the project Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"branch":"main","git_url":"/tmp/polder-release/specs","has_token":false,"name":"Sensors","subfolder":null},"before":null,"branch":"main","git_url":"/tmp/polder-release/specs","has_token":false,"name":"Sensors","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"subfolder":null}	661c6f42178b9c88c22cda064b58dffee5a93a56b9e4edad59e123cbb16c0c60	{}
4	2026-12-31 23:42:17.410328+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_synced	synced Sensors to 30eb200	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"forced_to":null,"head":"30eb200fb27d7ce45fad320236a09e7399f656e5","name":"main","revision_id":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","state":"followed"},"before":{"forced_to":null,"head":null,"name":"main","revision_id":null,"state":"followed"},"branch":"main","commit":"30eb200fb27d7ce45fad320236a09e7399f656e5","errors":0,"origin":{"machine":"vm"},"revision":"01a2ce7b-9cb4-7474-a789-f70b9d286e74"}	5edfb0fa316f77b42378a790b923fed8b38eb0c3ca93a4cbda704ba7f4c13cbb	{}
5	2026-12-31 23:42:17.80129+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	environment_created	created the environment dev in Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"connection":{"kind":"lake","path":"/tmp/polder-release/lake"},"name":"dev","observe_only":false,"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"},"before":null,"connection":{"kind":"lake","path":"/tmp/polder-release/lake"},"name":"dev","observe_only":false,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"}	bea450191981c53097a84c2bb9d250025e81f144b10ee8926ace2328aefe6dab	{}
6	2026-12-31 23:42:18.025539+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	plan_requested	asked for plan 1 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	\N	{"hash":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","risk":null}	91b4688626a63c80c6132d12c5fe6e46a28b9c48c1c34c0ac4ba8cf5aafea11d	{}
7	2026-12-31 23:42:18.647795+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	planned	made plan 1 in dev, with 3 steps	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"machine":"vm"},"revision":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","risk":"meta","tables":["dev.iot","dev.iot.readings"]}	8ecc824f23c1ee8394929a0992a590cef273adff4ef616638dc3525223e57798	{dev.iot,dev.iot.readings}
8	2026-12-31 23:42:18.656731+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	approval_requested	asked for approval of plan 1 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"machine":"vm"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/plans/01a2ce7b-9f68-7403-92e5-2b8f8bda2d85","revision":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","risk":"meta","still_needed":"It needs 1 approval."}	4510a69dc34e17efac75c2168a2f010ac4827fbed1667710586cf880f86d0d26	{}
9	2026-12-31 23:42:18.966252+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	approved	approved plan 1 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	\N	{"after":{"status":"approved"},"before":{"status":"awaiting_approval"},"hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/plans/01a2ce7b-9f68-7403-92e5-2b8f8bda2d85","revision":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","risk":"meta","still_needed":null}	5ff35e4008ee628e5ba2d932f04f715efd6673db1cb3c710604767efab23fc8e	{}
10	2026-12-31 23:42:19.087132+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	apply_requested	started the apply of plan 1 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	\N	{"after":{"status":"applying"},"approvals":[{"at":"2026-12-31T23:42:18.936543Z","by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}}],"before":{"status":"approved"},"hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"overridden":false,"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/plans/01a2ce7b-9f68-7403-92e5-2b8f8bda2d85","revision":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","risk":"meta"}	185d64e40280b3353e9760d9509445f8d79b7cdf7dc27d2ea0228daeaf5c0f69	{}
11	2026-12-31 23:42:19.703496+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	applied	applied plan 1 in dev, with 3 steps	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	\N	{"after":{"status":"applied","versions":{"dev.iot":null,"dev.iot.readings":0}},"approvals":[{"at":"2026-12-31T23:42:18.936543Z","by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}}],"before":{"status":"applying","versions":{"dev.iot":null,"dev.iot.readings":null}},"commit":"30eb200fb27d7ce45fad320236a09e7399f656e5","hash":"7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6","origin":{"machine":"vm"},"overridden":false,"revision":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","risk":"meta","statement_ids":[],"statements":["CREATE SCHEMA IF NOT EXISTS `dev`.`iot`","CREATE TABLE IF NOT EXISTS `dev`.`iot`.`readings` (\\n  `reading_id` BIGINT NOT NULL,\\n  `taken_at` TIMESTAMP,\\n  `value` DOUBLE,\\n  CONSTRAINT `readings_pk` PRIMARY KEY (`reading_id`)\\n)\\nUSING DELTA\\nCLUSTER BY (`taken_at`)\\nCOMMENT 'Each measurement, as it arrived'\\nTBLPROPERTIES (\\n  'deltaplan.managed' = 'true'\\n)","GRANT SELECT ON TABLE `dev`.`iot`.`readings` TO `analysts`"],"tables":["dev.iot","dev.iot.readings"]}	ecaeb48553911a3ac8ec08914f22c5910f144d0a497300e4ccec83ef7b0d65f4	{dev.iot,dev.iot.readings}
12	2026-12-31 23:42:19.785052+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scan_requested	asked for a scan of dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	0ae888cccd341a08b776837c36d6171772957d4f3ee0d48f937e26a412e326a0	{}
13	2026-12-31 23:42:19.96535+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scanned	scanned dev: 1 in sync	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	ad1f7c88f3ca63c944c43803fc12adbf49470580c5124d151a0368b861e84f58	{}
14	2026-12-31 23:42:20.341726+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scan_requested	asked for a scan of dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	06e0c99993e373551b45cca0d3b171e31715268d1c488382738931fa7f747149	{}
15	2026-12-31 23:42:20.815772+00	\N	Polder	drift_found	found 1 change made outside it to dev.iot.readings in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"findings":["dev.iot.readings: column sensor was added"],"origin":{"machine":"vm"},"tables":["dev.iot.readings"]}	f8fa6170e0174b0c1c072d19d7bb4488e942f0b09cfe5b497542849fc94e7b8c	{dev.iot.readings}
16	2026-12-31 23:42:20.823554+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scanned	scanned dev: 1 drifted	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"drifted":1,"in_sync":0,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":1,"in_sync":0,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	128e813f1a83ffdea9c8a11f3a961d609c0b7516adb08a7707080a5af9dc54b9	{}
59	2026-12-31 23:42:26.176481+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scanned	scanned dev: 1 in sync	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	40d1747ac2546657f5d27df31ab99b49e2239e75baa6ab721c8b7f9ab740f204	{}
66	2026-12-31 23:42:27.418051+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	exported	exported 1 file to the branch main	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	01a2ce7b-c096-755e-b757-3d90873dadd0	{"branch":"main","commit":"aa99437c95d0710f76aab4ee8cb967b3a4977943","files":["tables/iot/levels.yml"],"origin":{"machine":"vm"},"url":null}	45a38f8d567d3f26426fa0167b51da6ca41ae74dd2ae5b2a10c0b89d39972c8f	{}
17	2026-12-31 23:42:21.044153+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	adopted	adopted 1 finding into tables/readings.yml	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	01a2ce7b-ab68-73a5-886a-d88284ce54bc	{"files":["tables/readings.yml"],"findings":["01a2ce7b-aa43-70c8-8358-d38c2863458b"],"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	dfad101998c30eead5419387a12213df34ca1b5e4377079616e39320d3ea3ace	{}
31	2026-12-31 23:42:23.293177+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	project_changed	changed the automation of Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"deploy_key":null,"forge":null,"has_webhook_secret":true,"host_keys":[],"last_delivery_at":null,"poll_seconds":null,"uses_ssh":false,"webhook_path":"/api/v1/auth/webhooks/01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9"},"before":{"deploy_key":null,"forge":null,"has_webhook_secret":false,"host_keys":[],"last_delivery_at":null,"poll_seconds":null,"uses_ssh":false,"webhook_path":"/api/v1/auth/webhooks/01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9"},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"token_changed":false,"webhook_secret_changed":true}	04be759efdbdfc3db0ff4717b0ab2c3947a77da92098e492c6656d80e2048307	{}
32	2026-12-31 23:42:23.331548+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	network_changed	changed the private networks that Polder may reach	\N	\N	\N	\N	{"after":{"allowed":["127.0.0.1"]},"before":{"allowed":[]},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	5e463df17adb0561cb053ae715b8b2f286a582a476f8f68d8d9b828e2d84d137	{}
42	2026-12-31 23:42:23.704214+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	role_given	gave Pipeline the role operator in Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"environment_id":null,"id":"01a2ce7b-b5c6-7243-92e2-ec7de61d0e18","name":"Pipeline","project_id":"01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9","role":"operator","to":{"person":"01a2ce7b-b562-749f-9600-fa125ffe8eec"}},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	8aa07759965d1052ad2507c0aa22ee96304542c2ff8125d41c7c666d7eef68bc	{}
43	2026-12-31 23:42:23.722149+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	token_created	made the token Reports for Admin	\N	\N	\N	\N	{"after":{"created_at":"2026-12-31T23:42:23.718900987Z","expires_at":"2027-01-01T23:42:23.718900987Z","id":"01a2ce7b-b5e6-77a2-9296-8b7b8880501c","last_used_at":null,"name":"Reports","scope":{"environment_id":null,"project_id":null,"roles":["viewer"]}},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	4dd72886fcdb9ae36298dd1b70682eca38c1830ce74a761bbf1ab32fa29af99c	{}
44	2026-12-31 23:42:23.779222+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	sync_requested	asked for a sync of Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	261309c08146eb99f8a6d3d746aa03d4ef3e6de42680ecf84b12e49634e1c285	{}
50	2026-12-31 23:42:24.446348+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	run_requested	asked for preview 1 of nightly in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"jobs":["nightly"],"mode":"preview","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963","run":"01a2ce7b-b8b5-757c-91a6-d64b86a2d91c"}	60e36d388769d5c4d4371088a3a448148e2284c809a74db6d2edc4835befb85a	{}
56	2026-12-31 23:42:25.699941+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	approved	approved intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"status":"approved"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"before":{"status":"awaiting_approval"},"hash":"03c3bf726dbbb897f8c9ff1ccc888420d3d5657ccbe6be9341952e62ee9a8df5","intervention":"01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/maintenance/reviews/01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","still_needed":null,"tables":["restored/events"]}	63d436aa9ee289d7cc25e1750ba7152052e8a55ad13e3120c56769dbd2dfcd2b	{restored/events}
57	2026-12-31 23:42:25.750004+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	apply_requested	started the apply of intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"status":"applying"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"approvals":[{"at":"2026-12-31T23:42:25.686014Z","by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}}],"before":{"status":"approved"},"hash":"03c3bf726dbbb897f8c9ff1ccc888420d3d5657ccbe6be9341952e62ee9a8df5","intervention":"01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"overridden":false,"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/maintenance/reviews/01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","tables":["restored/events"]}	17b980395e8a378c5b9f0ae0f4e970933c2fe7f5eec2bb63871405930b67d01b	{restored/events}
60	2026-12-31 23:42:26.497369+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	project_created	created the project Found	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	\N	\N	\N	{"after":{"branch":"main","git_url":"","has_token":false,"name":"Found","subfolder":null},"before":null,"branch":"main","git_url":"","has_token":false,"name":"Found","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"subfolder":null}	25efe7613c91dd29bb3a6ff9eda1cd98730492e3d9a782c2d38d1fe4398a9044	{}
61	2026-12-31 23:42:26.502093+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_synced	synced Found to 451d059	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	\N	\N	\N	{"after":{"forced_to":null,"head":"451d0591b0c0675f83e5258aa52b6209b3461a6d","name":"main","revision_id":"01a2ce7b-bffa-77c6-a7b5-8de21f170bcb","state":"followed"},"before":{"forced_to":null,"head":null,"name":"main","revision_id":null,"state":"followed"},"branch":"main","commit":"451d0591b0c0675f83e5258aa52b6209b3461a6d","errors":0,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2ce7b-bffa-77c6-a7b5-8de21f170bcb"}	150851311807ea1ef2854cfe4e871e84ab4ea2d288b9be5f64b452afb5e0d6ba	{}
62	2026-12-31 23:42:26.504841+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	environment_created	created the environment dev in Found	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"after":{"connection":{"kind":"lake","path":"/tmp/polder-release/found"},"name":"dev","observe_only":true,"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"},"before":null,"connection":{"kind":"lake","path":"/tmp/polder-release/found"},"name":"dev","observe_only":true,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"}	b491f6bce514b08043b3a7f82e940423bab0810b4ea5b6bb0863b905c6653fa0	{}
63	2026-12-31 23:42:26.510041+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	import_requested	asked for an import of main.iot from dev	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	01a2ce7b-c096-755e-b757-3d90873dadd0	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	0bc642043be19be37c41168a6a29317d834028a126f47b6512aed6f8178172cc	{}
73	2026-12-31 23:42:29.317016+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	findings_assigned	assigned 1 finding in dev to Admin	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"after":{"main.iot.levels: column station":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d"},"before":{"main.iot.levels: column station":null},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"tables":["main.iot.levels"]}	aa9f36b510fb03f984c025273f5372832b46a67f0bb2b070992d118b105e4048	{main.iot.levels}
18	2026-12-31 23:42:21.079268+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	export_requested	asked for an export to the branch polder/adopt-20261231-ce54bc	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	01a2ce7b-ab68-73a5-886a-d88284ce54bc	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	a675780058af4b19df36cc9cd385c6667a6a33b34840d13edaaba12d47b530ff	{}
26	2026-12-31 23:42:22.76625+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	plan_requested	asked for plan 2 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b21b-7217-a3d0-bc41b1a50db4	\N	{"hash":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2ce7b-af9f-74ba-aa24-99c512de805b","risk":null}	e7ea3921eb09b71bbcdaee0cb53b1680845d0e2b5e4da39463f0b45c021dfc3d	{}
28	2026-12-31 23:42:23.087471+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	channel_created	added the channel Hook	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"host":"127.0.0.1","id":"01a2ce7b-b360-750f-b06e-9195dfd7fe67","kind":"webhook","name":"Hook","project_id":"01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9","topics":[]},"before":null,"channel":"01a2ce7b-b360-750f-b06e-9195dfd7fe67","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	5bc7406de3eee66d5ec56881a341947d8c00deb7cc262325b0ea271bbb0f153a	{}
29	2026-12-31 23:42:23.17192+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	channel_tested	tested the channel Hook	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"channel":"01a2ce7b-b360-750f-b06e-9195dfd7fe67","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"state":"delivered"}	758412630cc569bd73ed18bc31e8e64149f137a4f2ec4003105a33d9b2b0b865	{}
30	2026-12-31 23:42:23.258687+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	environment_changed	changed the environment dev in Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"connection":{"kind":"lake","path":"/tmp/polder-release/lake"},"name":"dev","observe_only":false,"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":{"kind":"folder","root":{"credential":null,"endpoint":null,"location":"/tmp/polder-release/backups","region":null}},"roots":[{"credential":"access_key","endpoint":"http://127.0.0.1:40253","location":"s3://archive/","region":null}]},"target":"dev"},"before":{"connection":{"kind":"lake","path":"/tmp/polder-release/lake"},"name":"dev","observe_only":false,"run_schedules":false,"schedule":null,"stage":{"branch":null,"kind":"branch"},"storage":{"backups":null,"roots":[]},"target":"dev"},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	01048d652608a4e0cadc6e092aa559df57af018feba2f0cfe96a8520e5a8387c	{}
33	2026-12-31 23:42:23.410776+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	user_created	invited invited@example.com	\N	\N	\N	\N	{"after":{"email":"invited@example.com","email_confirmed":true,"has_password":false,"id":"01a2ce7b-b498-722f-96c7-b7ab2436c112","is_administrator":false,"kind":"person","name":"Invited","sso_issuer":null,"sso_subject":null,"state":"invited"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	6356146e7f9896b6f7103a15a0cb937d21bdf5fbbb375336e5e2254f0530ad31	{}
34	2026-12-31 23:42:23.41226+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	link_created	made an invitation link for invited@example.com	\N	\N	\N	\N	{"after":{"expires_at":"2027-01-07T23:42:23.392439591Z","person":"01a2ce7b-b498-722f-96c7-b7ab2436c112"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	179bedbb48d0b69fc349721dc2d6a453824ff46bc5102e0d82ad2c374d4efc50	{}
35	2026-12-31 23:42:23.448512+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	user_created	invited approver@example.com	\N	\N	\N	\N	{"after":{"email":"approver@example.com","email_confirmed":true,"has_password":false,"id":"01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3","is_administrator":false,"kind":"person","name":"Approver","sso_issuer":null,"sso_subject":null,"state":"invited"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	6cb5156fa7710c4d3d0ba67f3a4c6430b04304262dd074b822d51a465fc68ac7	{}
36	2026-12-31 23:42:23.44977+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	link_created	made an invitation link for approver@example.com	\N	\N	\N	\N	{"after":{"expires_at":"2027-01-07T23:42:23.435837663Z","person":"01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	72df4f49b6a148b2c74a00d7d52cecc736905645b87c8578c50a9cf791c92b67	{}
41	2026-12-31 23:42:23.670191+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	role_given	gave Platform the role approver in Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"environment_id":null,"id":"01a2ce7b-b5a9-7478-a09e-b1778829b71d","name":"Platform","project_id":"01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9","role":"approver","to":{"group":"01a2ce7b-b57f-70a0-951c-9880a04277f1"}},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	d771e77ce3f112dd6874579aab7439bbb33696cbf9f3eae6f2fd5543d5a2257e	{}
85	2026-12-31 23:42:32.61483+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	approved	approved plan 5 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d3fa-7139-af15-89d35cf13219	\N	{"after":{"status":"approved"},"before":{"status":"awaiting_approval"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/plans/01a2ce7b-d3fa-7139-af15-89d35cf13219","revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":"meta","still_needed":null}	1794554a7725d5b230062a518149df0b64fe086edb4b39c3349c238b9e3b95bd	{}
87	2026-12-31 23:42:32.958257+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	request_made	made a request in dev: Loosen the policy	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"kind":"policy","loosenings":["Fewer approvals for loosening the policy: 0 instead of 1."],"policy":{"applies_by_itself":null,"approval_hours":null,"authors_may_approve":true,"freezes":[],"new_tables_wait":false,"overriders":"administrators","quorums":{"deleting_rules":{"approvals":0,"groups":[]},"destructive":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":0,"groups":[]},"masks":{"approvals":0,"groups":[]},"meta":{"approvals":1,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"rewrite":{"approvals":1,"groups":[]}},"tokens_may_approve":false},"version":1},"before":null,"hash":"3b03450e88c05c47ecb6e7b360e05bd92d252cd663a79702518fccdc82efbcea","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/requests/01a2ce7b-d9d6-7590-af69-52d5576cd236","request":"01a2ce7b-d9d6-7590-af69-52d5576cd236"}	0b0f46d2010cb4800ec90e17c2108fcae9aae65519b4ca0aa7c521659df5fd94	{}
88	2026-12-31 23:42:32.966049+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	approval_requested	asked for approval of a request in dev: Loosen the policy	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"hash":"3b03450e88c05c47ecb6e7b360e05bd92d252cd663a79702518fccdc82efbcea","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/requests/01a2ce7b-d9d6-7590-af69-52d5576cd236","request":"01a2ce7b-d9d6-7590-af69-52d5576cd236","still_needed":"It needs 1 approval."}	f07482e99a67393a68e4b5f17b6286e4f8498e8c2a45088d10019eb5ac8eabaa	{}
19	2026-12-31 23:42:21.678421+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	exported	exported 1 file to the branch polder/adopt-20261231-ce54bc	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	01a2ce7b-ab68-73a5-886a-d88284ce54bc	{"branch":"polder/adopt-20261231-ce54bc","commit":"ada0084874e707c3fa352c169846a6d0a29384c2","files":["tables/readings.yml"],"origin":{"machine":"vm"},"url":null}	d6304396673953d01298b1dd5c2c02db08a9478577a51b6353416ee53d2c21c8	{}
48	2026-12-31 23:42:24.395906+00	\N	Polder	planned	made plan 3 in dev, with 0 steps	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b70a-7790-8309-48a7bdb0a599	\N	{"after":{"status":"empty"},"before":{"status":"planning"},"hash":"59c2a960128a4c8263d85a09515a9be1e36edfcece5bcce76e1ea04f5b6dd067","origin":{"machine":"vm"},"revision":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963","risk":null}	ba55d800fffa3008dc1cbb16adcc5a52c4681b87cf4652fede26a6495273dcfb	{}
52	2026-12-31 23:42:25.374011+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	run_finished	finished run 2 of nightly in dev, which deleted 1 row and 0 files in 2 tables, with 0 failures	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"versions":{"raw/events":1}},"before":{"versions":{"raw/events":0}},"origin":{"machine":"vm"},"run":"01a2ce7b-ba0d-7684-b600-1ca1f6168beb","tables":["raw/events","raw/held"],"totals":{"bytes_backed_up":4150,"bytes_freed":0,"cells":7,"done":4,"failed":0,"files_compacted":0,"files_deleted":0,"overdue":0,"rows_deleted":1,"skipped":3,"tables":2}}	c4e462622fbc8fd54dc57fdea413ad70e6aea4f4f53448430ec6b6cd1df26556	{raw/events,raw/held}
75	2026-12-31 23:42:30.474357+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_synced	synced Sensors to 1ac10a8	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"forced_to":null,"head":"1ac10a891e9f2841a7fcc1364aa63bd7b666119d","name":"main","revision_id":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","state":"followed"},"before":{"forced_to":null,"head":"20c32eb457b17c8d067e2633dbae4feb15291a0c","name":"main","revision_id":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963","state":"followed"},"branch":"main","commit":"1ac10a891e9f2841a7fcc1364aa63bd7b666119d","errors":0,"origin":{"machine":"vm"},"revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb"}	3953125b7fd7997b8096f75849063ea3d45de9ac99778a507e341c7e5ac0ccfa	{}
76	2026-12-31 23:42:30.475906+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_moved	moved dev to 1ac10a8	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb"},"before":{"revision":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963"},"from":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963","origin":{"machine":"vm"},"to":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb"}	7502cc2d04024f17810fae2f62253e0c81719a0f88d8ab39a8b1df53c45afe56	{}
77	2026-12-31 23:42:30.480192+00	\N	Polder	plan_requested	asked for plan 4 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d004-745a-9d22-95b1b154cc47	\N	{"hash":null,"origin":{"machine":"vm"},"revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":null}	2202ea70645729677a637e152f7dc745aed28dcfb25e5f6045f25415634df1df	{}
20	2026-12-31 23:42:21.819169+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	sync_requested	asked for a sync of Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	bf8166c93dc04b515706619b121d004b30f29434f166e9355c32e1c8dddf7554	{}
23	2026-12-31 23:42:22.354955+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scan_requested	asked for a scan of dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	77832325897d4a544a70477db68866b0a4c3cc75a6c5663e68b0b47a70a8a632	{}
37	2026-12-31 23:42:23.570416+00	01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3	Approver	password_changed	chose a password through a link	\N	\N	\N	\N	{"after":{"email":"approver@example.com","email_confirmed":true,"has_password":true,"id":"01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3","is_administrator":false,"kind":"person","name":"Approver","sso_issuer":null,"sso_subject":null,"state":"active"},"before":{"email":"approver@example.com","email_confirmed":true,"has_password":false,"id":"01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3","is_administrator":false,"kind":"person","name":"Approver","sso_issuer":null,"sso_subject":null,"state":"invited"},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	cb95db649ea3344a2915d3ab15bd2e59832d09e0c78582c69676660fdba6bce5	{}
38	2026-12-31 23:42:23.571699+00	01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3	Approver	signed_in	signed in	\N	\N	\N	\N	{"address":"127.0.0.1","method":"password","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	b81b3513f15dfb56744f3f67d7da9f59baf44efa038dbf171c88a05254d1b83a	{}
39	2026-12-31 23:42:23.596842+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	user_created	created the service account Pipeline	\N	\N	\N	\N	{"after":{"email":"01a2ce7b-b562-749f-9600-fa125ffe8eec@service.invalid","email_confirmed":true,"has_password":false,"id":"01a2ce7b-b562-749f-9600-fa125ffe8eec","is_administrator":false,"kind":"service","name":"Pipeline","sso_issuer":null,"sso_subject":null,"state":"active"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	d8fc9c6180b251a64f5b51c89aeed5c9f49b62097fe919db8fd048b5d23dcb4e	{}
40	2026-12-31 23:42:23.64025+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	group_created	created the group Platform	\N	\N	\N	\N	{"after":{"claim":null,"id":"01a2ce7b-b57f-70a0-951c-9880a04277f1","is_administrator":false,"members":[{"id":"01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3","name":"Approver"}],"name":"Platform"},"before":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	90bbd480e39ab9c6b4156273d2cb4968b8aae77383b42178a9e4b68b80e45ea3	{}
49	2026-12-31 23:42:24.410492+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	hold_placed	placed a legal hold on raw/held in dev: An inquiry	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"is_held":true},"before":{"is_held":false},"hold":"01a2ce7b-b87e-723a-9dc5-b4e12d386e49","intervention":null,"kind":"legal","location":"/tmp/polder-release/lake/raw/held","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"tables":["raw/held"]}	2536d54ad4abc63cb201514d7aa44a98c00effd9fb950fb9a140e42cb55a82e8	{raw/held}
51	2026-12-31 23:42:24.810965+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	run_requested	asked for run 2 of nightly in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"jobs":["nightly"],"mode":"run","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963","run":"01a2ce7b-ba0d-7684-b600-1ca1f6168beb"}	de96e3e62380c1343f2dfbfa6fc2f3a3c1452b1bba3018b5a015413bbfb5e7d2	{}
65	2026-12-31 23:42:26.851591+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	export_requested	asked for an export to the branch main	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	01a2ce7b-c096-755e-b757-3d90873dadd0	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	a328216fc0a39307dde8f782fc3c6b186516ec742af610edb2c323d1c317d68b	{}
70	2026-12-31 23:42:28.426751+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scan_requested	asked for a scan of dev	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	f69094bb9b833c1732b50d4ce351af49d509477e12a00d4da71fbb6b59622383	{}
74	2026-12-31 23:42:29.475334+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	sync_requested	asked for a sync of Sensors	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	a6d266e80b6c24732ca12f94ed2aed000c76ef1579e28f82a792b7bc636a0025	{}
89	2026-12-31 23:42:33.145273+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	audit_exported	exported the audit log	\N	\N	\N	\N	{"filter":{"action":null,"actor":null,"environment":null,"plan":null,"project":null,"since":null,"table":null,"until":null},"format":"jsonl","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	9a46560f101c31fe6cecce1690c75e821cfb537780062c0e80dcd8f15e5c9dd5	{}
21	2026-12-31 23:42:22.274398+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_synced	synced Sensors to ada0084	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"forced_to":null,"head":"ada0084874e707c3fa352c169846a6d0a29384c2","name":"main","revision_id":"01a2ce7b-af9f-74ba-aa24-99c512de805b","state":"followed"},"before":{"forced_to":null,"head":"30eb200fb27d7ce45fad320236a09e7399f656e5","name":"main","revision_id":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","state":"followed"},"branch":"main","commit":"ada0084874e707c3fa352c169846a6d0a29384c2","errors":0,"origin":{"machine":"vm"},"revision":"01a2ce7b-af9f-74ba-aa24-99c512de805b"}	0c112f5bdf0c7f684918a112483092442dd295b829422eb5a297706131678fdc	{}
22	2026-12-31 23:42:22.27728+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_moved	moved dev to ada0084	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"revision":"01a2ce7b-af9f-74ba-aa24-99c512de805b"},"before":{"revision":"01a2ce7b-9cb4-7474-a789-f70b9d286e74"},"from":"01a2ce7b-9cb4-7474-a789-f70b9d286e74","origin":{"machine":"vm"},"to":"01a2ce7b-af9f-74ba-aa24-99c512de805b"}	5d9d08cfe12fa8c997ff2ef870fe889a9bb5022a384da5eb0ea5c22b4e7689d3	{}
24	2026-12-31 23:42:22.464874+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scanned	scanned dev: 1 in sync	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":1,"in_sync":0,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	1fc82f131e0aed09b59053dd86a8d6155f6194d4614d1a5c735c9c064a01c00c	{}
25	2026-12-31 23:42:22.656973+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scanned	scanned dev: 1 in sync	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	b5656883873155f253a667ec56389c5a8f8dffe5414bbc600f5aff8cd8c58b46	{}
27	2026-12-31 23:42:22.903057+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	planned	made plan 2 in dev, with 0 steps	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b21b-7217-a3d0-bc41b1a50db4	\N	{"after":{"status":"empty"},"before":{"status":"planning"},"hash":"59c2a960128a4c8263d85a09515a9be1e36edfcece5bcce76e1ea04f5b6dd067","origin":{"machine":"vm"},"revision":"01a2ce7b-af9f-74ba-aa24-99c512de805b","risk":null}	595d055d01e37d668a05e37da392d90528437911322024fb1d1b6af2b67c798c	{}
45	2026-12-31 23:42:24.038481+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_synced	synced Sensors to 20c32eb	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"after":{"forced_to":null,"head":"20c32eb457b17c8d067e2633dbae4feb15291a0c","name":"main","revision_id":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963","state":"followed"},"before":{"forced_to":null,"head":"ada0084874e707c3fa352c169846a6d0a29384c2","name":"main","revision_id":"01a2ce7b-af9f-74ba-aa24-99c512de805b","state":"followed"},"branch":"main","commit":"20c32eb457b17c8d067e2633dbae4feb15291a0c","errors":0,"origin":{"machine":"vm"},"revision":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963"}	3c93408eab3083e556bd2a5f902ea27f007e172465093fc1af3ebc5598aa628f	{}
46	2026-12-31 23:42:24.039433+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_moved	moved dev to 20c32eb	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"revision":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963"},"before":{"revision":"01a2ce7b-af9f-74ba-aa24-99c512de805b"},"from":"01a2ce7b-af9f-74ba-aa24-99c512de805b","origin":{"machine":"vm"},"to":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963"}	ed85d5f31f05b888d41ead7c6a975f5bc6379f08228cf8dbaa1cca64a3faf1e6	{}
47	2026-12-31 23:42:24.040746+00	\N	Polder	plan_requested	asked for plan 3 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b70a-7790-8309-48a7bdb0a599	\N	{"hash":null,"origin":{"machine":"vm"},"revision":"01a2ce7b-b6c3-75fa-97c8-47ba7387c963","risk":null}	3bce259436c834f12574966c6e318eece467b6a83efe223526651f6cb1a5b437	{}
53	2026-12-31 23:42:25.501022+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	intervention_requested	asked for intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"hash":null,"intervention":"01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	c84fa74ecfef755231fbdbf78da82fb07491a21f5ba719abe27c47a2b7de60cc	{}
54	2026-12-31 23:42:25.59066+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	intervention_planned	planned intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"status":"awaiting_approval"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"before":{"status":"planning"},"hash":"03c3bf726dbbb897f8c9ff1ccc888420d3d5657ccbe6be9341952e62ee9a8df5","intervention":"01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","origin":{"machine":"vm"},"tables":["restored/events"]}	9993d6404538b1bab18e90af7207c805881f90026ec7abe289fa997729b18b32	{restored/events}
55	2026-12-31 23:42:25.592663+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	approval_requested	asked for approval of intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"status":"awaiting_approval"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"before":{"status":"planning"},"hash":"03c3bf726dbbb897f8c9ff1ccc888420d3d5657ccbe6be9341952e62ee9a8df5","intervention":"01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","origin":{"machine":"vm"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/maintenance/reviews/01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","still_needed":"It needs 1 approval.","tables":["restored/events"]}	a2416a3560c894ca9148e1eee1cf77c609c9564a642ae6ebf02bce2de6df9df1	{restored/events}
58	2026-12-31 23:42:25.96916+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	intervened	applied intervention 1 in dev: Restore raw/events from the backup Nightly, to restored/events	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"status":"applied"},"aim":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","kind":"restore","table":"events","to":"/tmp/polder-release/lake/restored/events"},"approvals":[{"at":"2026-12-31T23:42:25.686014Z","by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}}],"before":{"status":"applying"},"hash":"03c3bf726dbbb897f8c9ff1ccc888420d3d5657ccbe6be9341952e62ee9a8df5","intervention":"01a2ce7b-bcd4-713f-a58f-e2e32ea3a420","origin":{"machine":"vm"},"overridden":false,"tables":["restored/events"]}	130161d6a5e2f853c2be930d1ae72db0c5eda46a67898424bfa11541ab290850	{restored/events}
67	2026-12-31 23:42:27.969602+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_synced	synced Found to aa99437	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	\N	\N	\N	{"after":{"forced_to":null,"head":"aa99437c95d0710f76aab4ee8cb967b3a4977943","name":"main","revision_id":"01a2ce7b-c58e-7119-953a-54200cbf9bec","state":"followed"},"before":{"forced_to":null,"head":"451d0591b0c0675f83e5258aa52b6209b3461a6d","name":"main","revision_id":"01a2ce7b-bffa-77c6-a7b5-8de21f170bcb","state":"followed"},"branch":"main","commit":"aa99437c95d0710f76aab4ee8cb967b3a4977943","errors":0,"origin":{"machine":"vm"},"revision":"01a2ce7b-c58e-7119-953a-54200cbf9bec"}	7b61a8f15e4d74023c0b4f21900fc343cc791af416de9f0c4226ec92a11c24d9	{}
64	2026-12-31 23:42:26.687381+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	imported	imported 1 spec from main.iot in dev	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	01a2ce7b-c096-755e-b757-3d90873dadd0	{"files":["tables/iot/levels.yml"],"origin":{"machine":"vm"}}	737c74f4a4f52ff83c044ef5f4b4cab5e5354fbb0f7d9320d21b1ffd2dc0b46b	{}
71	2026-12-31 23:42:29.055207+00	\N	Polder	drift_found	found 1 change made outside it to main.iot.levels in dev	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"findings":["main.iot.levels: column station was added"],"origin":{"machine":"vm"},"tables":["main.iot.levels"]}	976f5f60e74ecf845fb09405de6242a2c9ff995e829abb6bd1370751bfc53779	{main.iot.levels}
72	2026-12-31 23:42:29.057963+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scanned	scanned dev: 1 drifted	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"after":{"drifted":1,"in_sync":0,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"drifted":1,"in_sync":0,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	b9ea8084d4891b2ca16f1e139390b6c4c6abb4cb4cae03eed0468a4150484056	{}
78	2026-12-31 23:42:31.320716+00	\N	Polder	planned	made plan 4 in dev, with 2 steps	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d004-745a-9d22-95b1b154cc47	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":"meta","tables":["dev.iot.readings","dev.iot.sites"]}	54eb30810a8d485d7f381bc8e6344f0c0aed92fd68da6105a2373c531ac15263	{dev.iot.readings,dev.iot.sites}
79	2026-12-31 23:42:31.328517+00	\N	Polder	approval_requested	asked for approval of plan 4 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d004-745a-9d22-95b1b154cc47	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/plans/01a2ce7b-d004-745a-9d22-95b1b154cc47","revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":"meta","still_needed":"It needs 1 approval."}	7c6a0c5be1f20167d5fdd53e29cc6bbbfa58ec008cdca049f64fbd4c2845c0db	{}
68	2026-12-31 23:42:27.9703+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	revision_moved	moved dev to aa99437	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"after":{"revision":"01a2ce7b-c58e-7119-953a-54200cbf9bec"},"before":{"revision":"01a2ce7b-bffa-77c6-a7b5-8de21f170bcb"},"from":"01a2ce7b-bffa-77c6-a7b5-8de21f170bcb","origin":{"machine":"vm"},"to":"01a2ce7b-c58e-7119-953a-54200cbf9bec"}	40215b59b96c473adf53ab0e82e129ae00f04a83955437c6d44d8ddaf2f5d946	{}
69	2026-12-31 23:42:28.235628+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	scanned	scanned dev: 1 in sync	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"after":{"drifted":0,"in_sync":1,"not_read":0,"pending":0,"unmanaged":0},"before":{"drifted":0,"in_sync":0,"not_read":0,"pending":0,"unmanaged":0},"drifted":0,"in_sync":1,"not_read":0,"origin":{"machine":"vm"},"pending":0,"unmanaged":0}	923c8142d2bea4f45b84269497e035175fd83f997852f17ac4c0d015c6c9be87	{}
81	2026-12-31 23:42:32.056431+00	\N	Polder	plan_discarded	discarded plan 4 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d004-745a-9d22-95b1b154cc47	\N	{"after":{"status":"discarded"},"before":{"status":"awaiting_approval"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":"meta"}	1631fde4e45dbfbbc0a31b3372647003f5fdf731ef9afbb4b726ba8a7845c4ad	{}
82	2026-12-31 23:42:32.057858+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	planned	made plan 5 in dev, with 2 steps	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d3fa-7139-af15-89d35cf13219	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":"meta","tables":["dev.iot.readings","dev.iot.sites"]}	5963d4bcbaa9aada63bad0890190fa8ec86e96bd534fd1b4331c326863a7807c	{dev.iot.readings,dev.iot.sites}
83	2026-12-31 23:42:32.061121+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	approval_requested	asked for approval of plan 5 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d3fa-7139-af15-89d35cf13219	\N	{"after":{"status":"awaiting_approval"},"before":{"status":"planning"},"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"machine":"vm"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/plans/01a2ce7b-d3fa-7139-af15-89d35cf13219","revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":"meta","still_needed":"It needs 1 approval."}	9c48c1338104f23bd31d810d9fa408ab5dec1a9c26a4252ac698330c22c1b8a7	{}
80	2026-12-31 23:42:31.434335+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	plan_requested	asked for plan 5 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d3fa-7139-af15-89d35cf13219	\N	{"hash":null,"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":null}	296dd7cd9cf502ed130054db2e282e716a53b2f812607a715ea5227add5dde0d	{}
84	2026-12-31 23:42:32.400021+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	commented	commented on plan 5 in dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d3fa-7139-af15-89d35cf13219	\N	{"hash":"f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d","origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"},"page":"/environments/01a2ce7b-9e98-7174-8cc2-c38285979b58/plans/01a2ce7b-d3fa-7139-af15-89d35cf13219","revision":"01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb","risk":"meta","step":null,"text":"To be applied by a later release."}	fb5fb88a82b41ce2982cbb96f6401432b8c58c3a6e3b28986c3f731d445eb67f	{}
86	2026-12-31 23:42:32.806541+00	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	policy_changed	changed the policy of dev	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"after":{"applies_by_itself":null,"approval_hours":null,"authors_may_approve":true,"freezes":[],"new_tables_wait":false,"overriders":"administrators","quorums":{"deleting_rules":{"approvals":0,"groups":[]},"destructive":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":1,"groups":[]},"masks":{"approvals":0,"groups":[]},"meta":{"approvals":1,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"rewrite":{"approvals":1,"groups":[]}},"tokens_may_approve":false},"before":{"applies_by_itself":null,"approval_hours":null,"authors_may_approve":true,"freezes":[],"new_tables_wait":false,"overriders":"administrators","quorums":{"deleting_rules":{"approvals":0,"groups":[]},"destructive":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":0,"groups":[]},"masks":{"approvals":0,"groups":[]},"meta":{"approvals":1,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"rewrite":{"approvals":1,"groups":[]}},"tokens_may_approve":false},"origin":{"address":"127.0.0.1","client":"Python-urllib/3.11"}}	daf2169550fa64ac1b4eeb662022196604f73d89633e049381954d067c549aba	{}
\.


COPY public.baselines (environment_id, object, baseline) FROM stdin;
01a2ce7b-c055-7678-bef5-3e574c067ccf	main.iot.levels	{"agreed":{"column_order":"reading_id, taken_at, value, station","existence":"table","field:reading_id":"bigint","field:taken_at":"timestamp","field:value":"double","marker":"set","nullability:reading_id":"NOT NULL"},"origins":{"field:station":"drift","marker":"pending"}}
01a2ce7b-9e98-7174-8cc2-c38285979b58	dev.iot.readings	{"agreed":{"clustering":"taken_at","column_order":"reading_id, taken_at, value, sensor","comment":"Each measurement, as it arrived","existence":"table","field:reading_id":"bigint","field:sensor":"string","field:taken_at":"timestamp","field:value":"double","grant:analysts":"SELECT","marker":"set","nullability:reading_id":"NOT NULL","primary_key":"(reading_id) named readings_pk"},"origins":{"property:owner\\\\.team":"pending"}}
01a2ce7b-9e98-7174-8cc2-c38285979b58	dev.iot.sites	{"agreed":{},"origins":{"existence":"pending"}}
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
01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	main		followed	aa99437c95d0710f76aab4ee8cb967b3a4977943	01a2ce7b-c58e-7119-953a-54200cbf9bec	\N	\N
01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	main	/tmp/polder-release/specs	followed	1ac10a891e9f2841a7fcc1364aa63bd7b666119d	01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	\N	\N
\.


COPY public.channels (id, project_id, name, kind, host, topics, sealed_secrets) FROM stdin;
01a2ce7b-b360-750f-b06e-9195dfd7fe67	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	Hook	webhook	127.0.0.1	[]	\\x36ec39a97e3572b710b907a5b8616b780356944f11c73ced210a386ec359afe14428050585c531ce7df8ca0e0e16d7711bc657be63d0386f530e936d8aec9c6bffa126521e98f32106db71e5e6b503cf8ea1f5b136554cb0d25cdcf7c2323ca22ad21838c2450c1b5fec1194f138fe60ad73b854e9b3f4c535388abc86fc44e0d1467c860d3c555dc8f672cc190dfabe
\.


COPY public.deliveries (id, project_id, channel_id, notice, state, tries, error, created_at, next_try_at) FROM stdin;
01a2ce7b-b38d-7577-a1a0-b9510dcc3e2c	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-b360-750f-b06e-9195dfd7fe67	{"topic":null,"text":"Admin sent this to see whether notices arrive here.","lines":[],"environment":null,"page":"/projects/01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9/notices"}	delivered	1	\N	2026-12-31 23:42:23.117053+00	2026-12-31 23:42:23.117053+00
\.


COPY public.environments (id, project_id, name, target, connection, observe_only, schedule, next_scan_at, revision_id, counts, read_at, read_revision_id, last_scan_id, last_plan_id, created_at, storage, sealed_secrets, run_schedules, stage, is_plan_put_off, sealed_login, attestation) FROM stdin;
01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	dev	dev	{"kind":"lake","path":"/tmp/polder-release/lake"}	f	\N	\N	01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	{"in_sync":0,"pending":2,"drifted":0,"unmanaged":0,"not_read":0}	2026-12-31 23:42:31.551902+00	01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	01a2ce7b-be84-7067-9dc5-4476dd7155e7	01a2ce7b-d3fa-7139-af15-89d35cf13219	2026-12-31 23:42:17.75212+00	{"roots":[{"location":"s3://archive/","credential":"access_key","endpoint":"http://127.0.0.1:40253","region":null}],"backups":{"kind":"folder","root":{"location":"/tmp/polder-release/backups","credential":null,"endpoint":null,"region":null}}}	\\x36ec39a97e3572b76a6d3e2ceaed1ecfa12949d49b08e7c5bef00ee15570924973f4ef241befe6777e5a0d3c58a6ac829bd39b34d89c4ff7117e20a95cd756214cc6c1edcdf7ba59d65fea5264c9880a087fcc2c53ed18b57d63b9663e4255c4918a4b859f3efc2749589f9001f6908bbf73e88026252928ba31d3aaf15425ddffaddb9250ea66d469ebea05c59ee3cd102454a9a10998a62f9cfc401e7754c1ada3281f4031ec870e2a	f	{"kind":"branch","branch":null}	f	\N	\N
01a2ce7b-c055-7678-bef5-3e574c067ccf	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	dev	dev	{"kind":"lake","path":"/tmp/polder-release/found"}	t	\N	\N	01a2ce7b-c58e-7119-953a-54200cbf9bec	{"in_sync":0,"pending":0,"drifted":1,"unmanaged":0,"not_read":0}	2026-12-31 23:42:28.505549+00	01a2ce7b-c58e-7119-953a-54200cbf9bec	01a2ce7b-c83d-70fe-8c06-deff03c57b3f	\N	2026-12-31 23:42:26.389795+00	{"roots":[],"backups":null}	\N	f	{"kind":"branch","branch":null}	f	\N	\N
\.


COPY public.evidence (id, environment_id, location, version, run, run_id, deleted_at, is_final, evidence) FROM stdin;
01a2ce7b-bbd3-73aa-904e-0ca47f231c17	01a2ce7b-9e98-7174-8cc2-c38285979b58	/tmp/polder-release/lake/raw/events	1	01a2ce7b-ba0d-7684-b600-1ca1f6168beb	01a2ce7b-ba0d-7684-b600-1ca1f6168beb	2026-12-31 23:42:25.159117+00	f	{"table":"/tmp/polder-release/lake/raw/events","run":"01a2ce7b-ba0d-7684-b600-1ca1f6168beb","job":"nightly","user":"Admin","deleted_at":"2026-12-31T23:42:25.159117311Z","column":"at","cutoff":"2026-12-01T23:42:24.775331723Z","rows":1,"version_before":0,"version_after":1,"traced_at":"2026-12-31T23:42:25.328387186Z","survives_in":{"old_files":1,"files_behind_deletion_vectors":0,"live_files":0,"change_data_files":0,"backups":["/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83"],"not_checked":[]}}
\.


COPY public.findings (id, environment_id, object, subject, difference, origin, not_adoptable, first_seen_at, last_seen_at, is_drift, widens_access, attribution, assignee_id, snooze, snoozed_until) FROM stdin;
01a2ce7b-ca5c-759f-8a30-50e0865ec242	01a2ce7b-c055-7678-bef5-3e574c067ccf	main.iot.levels	field:station	{"object":"main.iot.levels","kind":"table","subject":{"type":"field","of":{"column":"station"}},"declared":null,"live":"string"}	drift	\N	2026-12-31 23:42:28.505549+00	2026-12-31 23:42:28.505549+00	t	f	{"kind":"commit","commit":{"version":1,"at":"2026-12-31T23:42:28.347Z","operation":"WRITE","writer":"delta-rs:py-1.7.0","job":null,"notebook":null}}	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	\N	\N
01a2ce7b-d242-74bc-b68a-ba5b85eb5349	01a2ce7b-9e98-7174-8cc2-c38285979b58	dev.iot.readings	property:owner\\.team	{"object":"dev.iot.readings","kind":"table","subject":{"type":"property","of":"owner.team"},"declared":"platform","live":null}	pending	\N	2026-12-31 23:42:30.658009+00	2026-12-31 23:42:31.551902+00	t	f	\N	\N	\N	\N
01a2ce7b-d242-74bc-b68a-ba5c25207918	01a2ce7b-9e98-7174-8cc2-c38285979b58	dev.iot.sites	existence	{"object":"dev.iot.sites","kind":"table","subject":{"type":"existence"},"declared":"table","live":null}	pending	No edit of the spec can settle this. Apply a plan instead.	2026-12-31 23:42:30.658009+00	2026-12-31 23:42:31.551902+00	t	f	\N	\N	\N	\N
\.


COPY public.grants (id, project_id, environment_id, role, user_id, group_id) FROM stdin;
01a2ce7b-b5a9-7478-a09e-b1778829b71d	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	approver	\N	01a2ce7b-b57f-70a0-951c-9880a04277f1
01a2ce7b-b5c6-7243-92e2-ec7de61d0e18	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	operator	01a2ce7b-b562-749f-9600-fa125ffe8eec	\N
\.


COPY public.group_members (group_id, user_id) FROM stdin;
01a2ce7b-b57f-70a0-951c-9880a04277f1	01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3
\.


COPY public.groups (id, name, claim, is_administrator) FROM stdin;
01a2ce7b-b57f-70a0-951c-9880a04277f1	Platform	\N	f
\.


COPY public.holds (id, environment_id, kind, location, label, reason, state, trouble, retry_at, placed, lifted, lift_reason, plan_id, intervention_id) FROM stdin;
01a2ce7b-b87e-723a-9dc5-b4e12d386e49	01a2ce7b-9e98-7174-8cc2-c38285979b58	legal	"/tmp/polder-release/lake/raw/held"	raw/held	An inquiry	placed	\N	2026-12-31 23:42:24.382332+00	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:24.382332135Z"}	\N	\N	\N	\N
\.


COPY public.interventions (id, project_id, environment_id, number, title, request, aim, status, status_reason, effect, planned, applied, has_begun, task_id, receipts) FROM stdin;
01a2ce7b-bcd4-713f-a58f-e2e32ea3a420	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	1	Restore raw/events from the backup Nightly, to restored/events	{"kind":"restore_backup","backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","table":"events","to":"restored/events"}	{"kind":"restore","backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","table":"events","to":"/tmp/polder-release/lake/restored/events"}	applied	\N	{"type":"restore_backup","order":{"backup":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","table":"events","to":"/tmp/polder-release/lake/restored/events"},"backup_id":"e81efdfd-61f0-48c2-b4b0-05006e3c1b2a","taken_at":"2026-12-31T23:42:24.775331723Z","tables":[{"from":{"path":"events","id":"cfd0391c-4504-4807-9173-ecf7ef0d3f17","version":0,"rows":2,"taken_at":"2026-12-31T23:42:24.775331723Z"},"to":"/tmp/polder-release/lake/restored/events","live_version":null,"live_id":null,"later_writes":[],"blocked":null}],"loose_files":0,"loose_files_replaced":[],"blocked":null}	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:25.481139266Z"}	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:25.742108761Z"}	t	01a2ce7b-bdc9-729c-b617-bdc6faec9543	[]
\.


COPY public.jobs (environment_id, name, "position", job, next_run_at, last_run_id) FROM stdin;
01a2ce7b-9e98-7174-8cc2-c38285979b58	nightly	0	{"name":"nightly","file":"maintenance/jobs.yml","paths":["raw"],"tables":[],"exclude":[],"schedule":null,"rules":[{"type":"backup","name":"Nightly","mode":"archive","keep_days":null},{"type":"retention","column":"at","days":30,"max_delete_percent":null,"zone":null,"purge":false},{"type":"optimize","zorder_by":[]},{"type":"vacuum","hours":168}]}	\N	01a2ce7b-ba0d-7684-b600-1ca1f6168beb
\.


COPY public.kept_repositories (project_id, bundle) FROM stdin;
01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	\\x23207632206769742062756e646c650a6161393934333763393564303731306637366161623465653863623936376233613439373739343320484541440a6161393934333763393564303731306637366161623465653863623936376233613439373739343320726566732f68656164732f6d61696e0a0a5041434b000000020000000a9f0d789c958b410ac2301000ef79c5de859264bb9b0444f4e833b6cd160ba629218acfb73ec1b90c0c4c6faae085525cd8630e230aba18024e8b0baa31b12279e48891d9ecd274eb3092cb96929bec6c39d01251c95314213fb1b769c2919d7036f2ea8fdae096cbbac1597ebaea47cafed461aee5022ea418d8d2c870b207e6a865ed5dff9accbdecb57528b26ec35a3b2cad16c8fa365fa38e412c980a789c958b410ac2301000ef79c5de0549d234bb0129fa065fb04db6b4624c092bf87ceb139ccbc0c0681701b7146fd92f8528a62c01836019fd4039ba3827162e76c6810cbf756d1d6ea56e2fb8f04f57f970dd9f72cead4ee03011463b8608277b608e5a3755f96b3277e5aea0abc0dedb43b29a2fe7eb3326ad06789c3331000285dcc4ccbc92d4bcc4bce45486ab2917f6d8de149f9431e9689c39db19c1dc68b1384303033313138582fc9c94d422bdcadc1c0609eeb0a7e757144b1a31be7dfa2991395bfa4cd73b13b05925894939a9c50cc9bfc4662a2f526f8b328f880f3d56e3cab07af66500abf929b4a402789c33343030333151d04bcf2cc94e4d2d607836f7d1ec4d17af397b776bae2b8fba71e8494ff04400fe5d106f30789c030000000001b904789c25c6410a80300c04c07b5eb15ff09aaf8887b58652a8ad24a1ef17f134b3cca3cda1d8241e2ba1d89367b73824e9d5325480cbd607b0e8f10f284cf6591537db90176ca21676a204789c33343030333151d04bcf2cc94e4d2d607836f7d1ec4d17af397b776bae2b8fba71e8494ff04413032050c8cc2f61a8fe1b7e60f9bbf04397d945cab8ab6b2e6cfadfd000009e7d1df3a602789c33343030333151c8492d4bcd29d6abcccd617877da6fb179aa68f30d17abb31dfb9eab7f7e917d14000adb10bbb80a789c4d8c410ac3300c04ef7e850ebd360fc867c226568da82c87580e84d2bfd734175f879971acca333d3e1b1c5ad27792e293f2c95ac356b465ab73207a922177f16044b1b448ec90c8afbdc3559298ff8135d57bf982561e4ac79b6d810f9d4be6eac8fba09dd0c683134bebbbf0034c7f35f867826b789ccbcd9d1039514804000baf027b4872fb25904a1f5042965fd2bdfc01a78e293117
\.


COPY public.live_states (environment_id, state) FROM stdin;
01a2ce7b-c055-7678-bef5-3e574c067ccf	{"objects":{"main.iot":{"read":{"shape":{"kind":"schema","name":"main.iot"},"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null}}},"main.iot.levels":{"read":{"shape":{"kind":"table","name":"main.iot.levels","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"station","type":"string","nullable":true}]},"version":1,"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null},"memo":"58b879e0a2c0d453"}}}}
01a2ce7b-9e98-7174-8cc2-c38285979b58	{"objects":{"dev.iot":{"read":{"shape":{"kind":"schema","name":"dev.iot"},"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null}}},"dev.iot.readings":{"read":{"shape":{"kind":"table","name":"dev.iot.readings","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"sensor","type":"string","nullable":true}],"cluster_by":{"columns":["taken_at"]},"properties":{"deltaplan.managed":"true"},"constraints":[{"primary_key":{"name":"readings_pk","columns":["reading_id"]}}],"comment":"Each measurement, as it arrived","grants":{"analysts":["SELECT"]}},"version":1,"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null},"memo":"df408b9a76e222ca"}}}}
\.


COPY public.network (allowed) FROM stdin;
{127.0.0.1}
\.


COPY public.news (user_id, id, project_id, item) FROM stdin;
\.


COPY public.objects (environment_id, name, kind, state, spec_path, cause, read_at, counterpart, schema_name, owner, tags, shape, likeness) FROM stdin;
01a2ce7b-c055-7678-bef5-3e574c067ccf	main.iot.levels	table	drifted	tables/iot/levels.yml	\N	2026-12-31 23:42:28.505549+00	${catalog}.iot.levels	iot	\N	{}	{"kind":"table","name":"main.iot.levels","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"station","type":"string","nullable":true}]}	ba495cd234f157f2ce5c6e1564cff79f7a43e4156830a5970dd38020fa338dfa
01a2ce7b-9e98-7174-8cc2-c38285979b58	dev.iot.readings	table	pending	tables/readings.yml	\N	2026-12-31 23:42:30.658009+00	${catalog}.iot.readings	iot	\N	{}	{"kind":"table","name":"dev.iot.readings","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"sensor","type":"string","nullable":true}],"cluster_by":{"columns":["taken_at"]},"properties":{"deltaplan.managed":"true"},"constraints":[{"primary_key":{"name":"readings_pk","columns":["reading_id"]}}],"comment":"Each measurement, as it arrived","grants":{"analysts":["SELECT"]}}	53a3dc4201f6371c5c6756a82ad2c9e38f19282ef0ffc9f9a359932b2b65b693
01a2ce7b-9e98-7174-8cc2-c38285979b58	dev.iot.sites	table	pending	tables/sites.yml	\N	2026-12-31 23:42:30.658009+00	${catalog}.iot.sites	iot	\N	{}	\N	\N
\.


COPY public.password_attempts (key, count, forgotten_at) FROM stdin;
\.


COPY public.plan_contents (plan_id, plan, unmanaged, checks, checked_at, replaces, impact, fingerprint, gist) FROM stdin;
01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	{"format":1,"target":"dev","steps":[{"object":"dev.iot","kind":"schema","action":{"type":"create","object":{"kind":"schema","name":"dev.iot"}},"risk":"meta","summary":"Create schema","cost":"Changes metadata only.","sql":"CREATE SCHEMA IF NOT EXISTS `dev`.`iot`","blocked":null,"recorded_only":false},{"object":"dev.iot.readings","kind":"table","action":{"type":"create","object":{"kind":"table","name":"dev.iot.readings","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true}],"cluster_by":{"columns":["taken_at"]},"properties":{"deltaplan.managed":"true"},"constraints":[{"primary_key":{"name":"readings_pk","columns":["reading_id"]}}],"comment":"Each measurement, as it arrived"}},"risk":"meta","summary":"Create table","cost":"Creates an empty table. Recorded, not enforced: the primary key and the clustering.","sql":"CREATE TABLE IF NOT EXISTS `dev`.`iot`.`readings` (\\n  `reading_id` BIGINT NOT NULL,\\n  `taken_at` TIMESTAMP,\\n  `value` DOUBLE,\\n  CONSTRAINT `readings_pk` PRIMARY KEY (`reading_id`)\\n)\\nUSING DELTA\\nCLUSTER BY (`taken_at`)\\nCOMMENT 'Each measurement, as it arrived'\\nTBLPROPERTIES (\\n  'deltaplan.managed' = 'true'\\n)","blocked":null,"recorded_only":false},{"object":"dev.iot.readings","kind":"table","action":{"type":"grant","principal":"analysts","privileges":["SELECT"]},"risk":"meta","summary":"Grant SELECT to analysts","cost":"Recorded, not enforced: the storage's own permissions decide who has access.","sql":"GRANT SELECT ON TABLE `dev`.`iot`.`readings` TO `analysts`","blocked":null,"recorded_only":true}],"differences":[{"object":"dev.iot","kind":"schema","subject":{"type":"existence"},"declared":"schema","live":null},{"object":"dev.iot.readings","kind":"table","subject":{"type":"existence"},"declared":"table","live":null}],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"ffa9e95a0da0ca1a38f3c621b756887603176913baadf675cc549a8acd041136","fingerprint":{}}	[]	[]	\N	\N	{"sizes":[],"breakages":[]}	{"dev.iot":"absent","dev.iot.readings":"absent"}	{"concerns":["meta","grants"],"leaving":[]}
01a2ce7b-b21b-7217-a3d0-bc41b1a50db4	{"format":1,"target":"dev","steps":[],"differences":[],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"5e9e4d806a95f98ce0a4a1739f5148ef225af157b15dd580ed9ede7f6ab59485","fingerprint":{}}	[]	[]	\N	\N	{"sizes":[],"breakages":[]}	{"dev.iot.readings":"8c00b5e1c2c2d9b3153c41e410eeb427c98d056e8dc3c2bcf008694e63f721b0"}	{"concerns":[],"leaving":[]}
01a2ce7b-b70a-7790-8309-48a7bdb0a599	{"format":1,"target":"dev","steps":[],"differences":[],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"5e9e4d806a95f98ce0a4a1739f5148ef225af157b15dd580ed9ede7f6ab59485","fingerprint":{}}	[]	[]	\N	\N	{"sizes":[],"breakages":[]}	{"dev.iot.readings":"8c00b5e1c2c2d9b3153c41e410eeb427c98d056e8dc3c2bcf008694e63f721b0"}	{"concerns":[],"leaving":[]}
01a2ce7b-d004-745a-9d22-95b1b154cc47	{"format":1,"target":"dev","steps":[{"object":"dev.iot.readings","kind":"table","action":{"type":"set_property","key":"owner.team","value":"platform"},"risk":"meta","summary":"Set property owner.team","cost":"Changes metadata only.","sql":"ALTER TABLE `dev`.`iot`.`readings` SET TBLPROPERTIES ('owner.team' = 'platform')","blocked":null,"recorded_only":false},{"object":"dev.iot.sites","kind":"table","action":{"type":"create","object":{"kind":"table","name":"dev.iot.sites","columns":[{"name":"id","type":"int","nullable":true}],"properties":{"deltaplan.managed":"true"}}},"risk":"meta","summary":"Create table","cost":"Creates an empty table.","sql":"CREATE TABLE IF NOT EXISTS `dev`.`iot`.`sites` (\\n  `id` INT\\n)\\nUSING DELTA\\nTBLPROPERTIES (\\n  'deltaplan.managed' = 'true'\\n)","blocked":null,"recorded_only":false}],"differences":[{"object":"dev.iot.readings","kind":"table","subject":{"type":"property","of":"owner.team"},"declared":"platform","live":null},{"object":"dev.iot.sites","kind":"table","subject":{"type":"existence"},"declared":"table","live":null}],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"70aaee29cafd4f2bda23dfc7bc1455808328decbded2592d7ecd73de2cebee1d","fingerprint":{}}	[]	[]	\N	\N	{"sizes":[],"breakages":[]}	{"dev.iot.readings":"8c00b5e1c2c2d9b3153c41e410eeb427c98d056e8dc3c2bcf008694e63f721b0","dev.iot.sites":"absent"}	{"concerns":["meta"],"leaving":[]}
01a2ce7b-d3fa-7139-af15-89d35cf13219	{"format":1,"target":"dev","steps":[{"object":"dev.iot.readings","kind":"table","action":{"type":"set_property","key":"owner.team","value":"platform"},"risk":"meta","summary":"Set property owner.team","cost":"Changes metadata only.","sql":"ALTER TABLE `dev`.`iot`.`readings` SET TBLPROPERTIES ('owner.team' = 'platform')","blocked":null,"recorded_only":false},{"object":"dev.iot.sites","kind":"table","action":{"type":"create","object":{"kind":"table","name":"dev.iot.sites","columns":[{"name":"id","type":"int","nullable":true}],"properties":{"deltaplan.managed":"true"}}},"risk":"meta","summary":"Create table","cost":"Creates an empty table.","sql":"CREATE TABLE IF NOT EXISTS `dev`.`iot`.`sites` (\\n  `id` INT\\n)\\nUSING DELTA\\nTBLPROPERTIES (\\n  'deltaplan.managed' = 'true'\\n)","blocked":null,"recorded_only":false}],"differences":[{"object":"dev.iot.readings","kind":"table","subject":{"type":"property","of":"owner.team"},"declared":"platform","live":null},{"object":"dev.iot.sites","kind":"table","subject":{"type":"existence"},"declared":"table","live":null}],"unmanaged":[],"not_read":[],"notes":[],"specs_hash":"70aaee29cafd4f2bda23dfc7bc1455808328decbded2592d7ecd73de2cebee1d","fingerprint":{}}	[]	[]	\N	{"plan_id":"01a2ce7b-d004-745a-9d22-95b1b154cc47","number":4,"rejection":null,"changes":[]}	{"sizes":[],"breakages":[]}	{"dev.iot.readings":"8c00b5e1c2c2d9b3153c41e410eeb427c98d056e8dc3c2bcf008694e63f721b0","dev.iot.sites":"absent"}	{"concerns":["meta"],"leaving":[]}
\.


COPY public.plan_merges (plan_id, comparison) FROM stdin;
\.


COPY public.plans (id, project_id, environment_id, revision_id, connection, number, purpose, status, status_reason, overtaken, hash, risk, step_counts, planned, applied, authors, waits_for_person, apply_at, scheduled) FROM stdin;
01a2ce7b-d3fa-7139-af15-89d35cf13219	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	{"kind":"lake","path":"/tmp/polder-release/lake"}	5	{"kind":"specs"}	approved	\N	\N	f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d	meta	{"total":2,"meta":2,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:31.410769682Z"}	\N	["author@example.com"]	\N	\N	\N
01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9cb4-7474-a789-f70b9d286e74	{"kind":"lake","path":"/tmp/polder-release/lake"}	1	{"kind":"specs"}	applied	\N	\N	7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6	meta	{"total":3,"meta":3,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:17.960388814Z"}	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:19.081263747Z"}	["author@example.com"]	\N	\N	\N
01a2ce7b-b21b-7217-a3d0-bc41b1a50db4	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-af9f-74ba-aa24-99c512de805b	{"kind":"lake","path":"/tmp/polder-release/lake"}	2	{"kind":"specs"}	empty	\N	\N	59c2a960128a4c8263d85a09515a9be1e36edfcece5bcce76e1ea04f5b6dd067	\N	{"total":0,"meta":0,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:22.746213079Z"}	\N	["admin@example.com"]	\N	\N	\N
01a2ce7b-b70a-7790-8309-48a7bdb0a599	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b6c3-75fa-97c8-47ba7387c963	{"kind":"lake","path":"/tmp/polder-release/lake"}	3	{"kind":"specs"}	empty	\N	\N	59c2a960128a4c8263d85a09515a9be1e36edfcece5bcce76e1ea04f5b6dd067	\N	{"total":0,"meta":0,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":null,"name":"Polder"},"at":"2026-12-31T23:42:24.009184992Z"}	\N	["author@example.com"]	\N	\N	\N
01a2ce7b-d004-745a-9d22-95b1b154cc47	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	{"kind":"lake","path":"/tmp/polder-release/lake"}	4	{"kind":"specs"}	discarded	Plan 5 has replaced it.	\N	f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d	meta	{"total":2,"meta":2,"feature":0,"rewrite":0,"destructive":0,"blocked":0}	{"by":{"id":null,"name":"Polder"},"at":"2026-12-31T23:42:30.395221238Z"}	\N	["author@example.com"]	\N	\N	\N
\.


COPY public.policies (environment_id, policy, version, changed) FROM stdin;
01a2ce7b-9e98-7174-8cc2-c38285979b58	{"quorums":{"meta":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"rewrite":{"approvals":1,"groups":[]},"destructive":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"masks":{"approvals":0,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"deleting_rules":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":1,"groups":[]}},"authors_may_approve":true,"tokens_may_approve":false,"approval_hours":null,"applies_by_itself":null,"new_tables_wait":false,"freezes":[],"overriders":"administrators"}	1	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:32.702576645Z"}
\.


COPY public.projects (id, name, git_url, branch, subfolder, sealed_token, latest_revision_id, last_sync_id, created_at, deploy_key, sealed_deploy_key, host_keys, forge, forge_error, polder_origin, sealed_webhook_secret, last_delivery_at, poll_seconds, next_poll_at, last_poll_digest) FROM stdin;
01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	Found		main	\N	\N	01a2ce7b-c58e-7119-953a-54200cbf9bec	01a2ce7b-c411-71a3-8c2f-dc3a8177e7e4	2026-12-31 23:42:26.061447+00	\N	\N	[]	\N	\N	\N	\N	\N	\N	\N	\N
01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	Sensors	/tmp/polder-release/specs	main	\N	\N	01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	01a2ce7b-cc4b-7504-95fb-91d7156be165	2026-12-31 23:42:16.884117+00	\N	\N	[]	\N	\N	http://127.0.0.1:33107	\\x36ec39a97e3572b704391dbe9e2a394040ea46f18276040205212e84b78b3247069744b7048dbdf32f52a23b74100e70613a3b5592fc0ce5bafbefc6148a85bd1311ff7d39ba25c139e13f89817d	\N	\N	\N	\N
\.


COPY public.proposals (id, project_id, environment_id, revision_id, source, title, status, status_reason, branch, commit, created, export, task_id, files, notes, author_email, adopted, outside_changes, pull_request_id) FROM stdin;
01a2ce7b-c096-755e-b757-3d90873dadd0	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	01a2ce7b-bffa-77c6-a7b5-8de21f170bcb	{"kind":"first_import","schemas":["main.iot"]}	Import main.iot from dev	exported	\N	main	aa99437c95d0710f76aab4ee8cb967b3a4977943	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:26.454125596Z"}	{"stamp":{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:26.830526434Z"},"email":"admin@example.com","message":"Import main.iot from dev","pull_request":false}	01a2ce7b-c205-707d-8532-949e753970bb	[{"path":"tables/iot/levels.yml","before":null,"after":"table: ${catalog}.iot.levels\\ncolumns:\\n  - name: reading_id\\n    type: bigint\\n    nullable: false\\n  - name: taken_at\\n    type: timestamp\\n  - name: value\\n    type: double\\n"}]	[]	admin@example.com	\N	[]	\N
01a2ce7b-ab68-73a5-886a-d88284ce54bc	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9cb4-7474-a789-f70b9d286e74	{"kind":"adoption"}	Adopt the changes to dev.iot.readings in dev	exported	\N	polder/adopt-20261231-ce54bc	ada0084874e707c3fa352c169846a6d0a29384c2	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:21.032044696Z"}	{"stamp":{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:21.075504800Z"},"email":"admin@example.com","message":"Adopt the changes to dev.iot.readings in dev","pull_request":false}	01a2ce7b-ab92-72fe-be6a-cf2414cee544	[{"path":"tables/readings.yml","before":"# What the field sensors measured. A notebook adds to it every night.\\ntable: ${catalog}.iot.readings\\ncomment: Each measurement, as it arrived\\ncluster_by: [taken_at]\\n\\ngrants:\\n  - principal: analysts            # the dashboards read through this group\\n    privileges: [SELECT]\\n\\ncolumns:\\n  - name: reading_id               # unique, and given by the sensor hub\\n    type: bigint\\n    nullable: false\\n  - {name: taken_at, type: timestamp}\\n  - {name: value, type: double}\\n\\nconstraints:\\n  - primary_key: {columns: [reading_id], name: readings_pk}\\n","after":"# What the field sensors measured. A notebook adds to it every night.\\ntable: ${catalog}.iot.readings\\ncomment: Each measurement, as it arrived\\ncluster_by: [taken_at]\\n\\ngrants:\\n  - principal: analysts            # the dashboards read through this group\\n    privileges: [SELECT]\\n\\ncolumns:\\n  - name: reading_id               # unique, and given by the sensor hub\\n    type: bigint\\n    nullable: false\\n  - {name: taken_at, type: timestamp}\\n  - {name: value, type: double}\\n  - {name: sensor, type: string}\\n\\nconstraints:\\n  - primary_key: {columns: [reading_id], name: readings_pk}\\n"}]	[]	admin@example.com	{"differences":[{"object":"dev.iot.readings","kind":"table","subject":{"type":"field","of":{"column":"sensor"}},"declared":null,"live":"string"}],"live":{"objects":{"dev.iot.readings":{"read":{"shape":{"kind":"table","name":"dev.iot.readings","columns":[{"name":"reading_id","type":"bigint","nullable":false},{"name":"taken_at","type":"timestamp","nullable":true},{"name":"value","type":"double","nullable":true},{"name":"sensor","type":"string","nullable":true}],"cluster_by":{"columns":["taken_at"]},"properties":{"deltaplan.managed":"true"},"constraints":[{"primary_key":{"name":"readings_pk","columns":["reading_id"]}}],"comment":"Each measurement, as it arrived","grants":{"analysts":["SELECT"]}},"version":1,"limits":{"no_commits":null,"no_scans":null,"no_rewrites":null},"memo":"df408b9a76e222ca"}}}}}	[{"object":"dev.iot.readings","subject":"field:sensor","label":"column sensor","declared":null,"live":"string","made_in":{"version":1,"at":"2026-12-31T23:42:20.270Z","operation":"WRITE","writer":"delta-rs:py-1.7.0","job":null,"notebook":null}}]	\N
\.


COPY public.pull_request_previews (pull_request_id, content, comment) FROM stdin;
\.


COPY public.pull_requests (id, project_id, number, url, title, author, state, base_branch, head_branch, head_commit, from_fork, asked_for, task_id, verdict, risk, revision_id) FROM stdin;
\.


COPY public.remarks (id, matter_id, kind, user_id, user_name, by_token, hash, text, step, at) FROM stdin;
01a2ce7b-a338-7519-b514-0cabe8e151c2	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	approval	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	f	7a12d86c5aeead9fc8448bc865976516d951778e106b73d1020cf8d68cf12ad6		\N	2026-12-31 23:42:18.936543+00
01a2ce7b-bd96-74da-8246-02249b9cd5dd	01a2ce7b-bcd4-713f-a58f-e2e32ea3a420	approval	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	f	03c3bf726dbbb897f8c9ff1ccc888420d3d5657ccbe6be9341952e62ee9a8df5		\N	2026-12-31 23:42:25.686014+00
01a2ce7b-d7ad-73c4-b71d-a691b8825304	01a2ce7b-d3fa-7139-af15-89d35cf13219	comment	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	f		To be applied by a later release.	\N	2026-12-31 23:42:32.36545+00
01a2ce7b-d892-778b-8c27-ed4d32871b18	01a2ce7b-d3fa-7139-af15-89d35cf13219	approval	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	f	f4afbef64d49d759137383797d286c26472b587a47d52ebab2cd8df1e453152d		\N	2026-12-31 23:42:32.594287+00
\.


COPY public.requests (id, project_id, environment_id, topic, title, wish, authors, asked, status, status_reason) FROM stdin;
01a2ce7b-d9d6-7590-af69-52d5576cd236	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	policy	Loosen the policy	{"kind":"policy","policy":{"quorums":{"meta":{"approvals":1,"groups":[]},"feature":{"approvals":1,"groups":[]},"rewrite":{"approvals":1,"groups":[]},"destructive":{"approvals":1,"groups":[]},"grants":{"approvals":0,"groups":[]},"masks":{"approvals":0,"groups":[]},"owners":{"approvals":0,"groups":[]},"restores":{"approvals":0,"groups":[]},"deleting_rules":{"approvals":0,"groups":[]},"lifting_holds":{"approvals":0,"groups":[]},"loosening":{"approvals":0,"groups":[]}},"authors_may_approve":true,"tokens_may_approve":false,"approval_hours":null,"applies_by_itself":null,"new_tables_wait":false,"freezes":[],"overriders":"administrators"},"version":1,"loosenings":["Fewer approvals for loosening the policy: 0 instead of 1."]}	[]	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:32.914585518Z"}	awaiting_approval	\N
\.


COPY public.revision_files (revision_id, path, blob_sha256, bytes) FROM stdin;
01a2ce7b-9cb4-7474-a789-f70b9d286e74	polder.yml	1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	186
01a2ce7b-9cb4-7474-a789-f70b9d286e74	tables/readings.yml	aebc14c1e425eb9125af5dde38799c58c1e79284dcdec58edc3295b68a27cad6	539
01a2ce7b-af9f-74ba-aa24-99c512de805b	polder.yml	1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	186
01a2ce7b-af9f-74ba-aa24-99c512de805b	tables/readings.yml	89be601e9747cbc0f488bec43ed9b2ef8e57e2c93d1d6e83f5707b86b6ca94f1	572
01a2ce7b-b6c3-75fa-97c8-47ba7387c963	maintenance/jobs.yml	54b0f94a4715701e9b994e42e7a8c99f5bd0555ef124dd9f4819f23ae48b60a4	201
01a2ce7b-b6c3-75fa-97c8-47ba7387c963	polder.yml	1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	186
01a2ce7b-b6c3-75fa-97c8-47ba7387c963	tables/readings.yml	89be601e9747cbc0f488bec43ed9b2ef8e57e2c93d1d6e83f5707b86b6ca94f1	572
01a2ce7b-bffa-77c6-a7b5-8de21f170bcb	polder.yml	fd6a434616b4c98d63a08a89fd5e98ff821f348ccfd9fef17ba380845e1146fe	73
01a2ce7b-c58e-7119-953a-54200cbf9bec	polder.yml	fd6a434616b4c98d63a08a89fd5e98ff821f348ccfd9fef17ba380845e1146fe	73
01a2ce7b-c58e-7119-953a-54200cbf9bec	tables/iot/levels.yml	c09631759e0f07c973c676d888d07e06156595ea9270e42f050eb27816f327b7	168
01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	maintenance/jobs.yml	54b0f94a4715701e9b994e42e7a8c99f5bd0555ef124dd9f4819f23ae48b60a4	201
01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	polder.yml	1cb0e9e840b99ccb6baa28647841d5555325727c02d93f57498e2a155922847b	186
01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	tables/readings.yml	e19d44481a6b62dbc82a5306932320dc69c899120c865ef06c0bde555acf56e7	607
01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	tables/sites.yml	f40ce80f64ff3c7f5cf0679508ec5eb83948278a31c1d49c53abe2d8416fc4f3	63
\.


COPY public.revisions (id, project_id, commit, subfolder, subject, author, committed_at, synced_at, project_file, folders, targets, errors, warnings, problems, branch, commits) FROM stdin;
01a2ce7b-9cb4-7474-a789-f70b9d286e74	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	30eb200fb27d7ce45fad320236a09e7399f656e5	\N	Change	Author	2026-12-31 23:42:16+00	2026-12-31 23:42:17.268755+00	polder.yml	["tables"]	[{"name":"dev","valid":true},{"name":"prod","valid":true}]	0	0	[]	main	[{"commit":"30eb200fb27d7ce45fad320236a09e7399f656e5","emails":["author@example.com"]}]
01a2ce7b-af9f-74ba-aa24-99c512de805b	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	ada0084874e707c3fa352c169846a6d0a29384c2	\N	Adopt the changes to dev.iot.readings in dev	Admin	2026-12-31 23:42:21+00	2026-12-31 23:42:22.111151+00	polder.yml	["tables"]	[{"name":"dev","valid":true},{"name":"prod","valid":true}]	0	0	[]	main	[{"commit":"ada0084874e707c3fa352c169846a6d0a29384c2","emails":["admin@example.com"]}]
01a2ce7b-b6c3-75fa-97c8-47ba7387c963	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	20c32eb457b17c8d067e2633dbae4feb15291a0c	\N	Change	Author	2026-12-31 23:42:23+00	2026-12-31 23:42:23.939543+00	polder.yml	["maintenance","tables"]	[{"name":"dev","valid":true},{"name":"prod","valid":true}]	0	0	[]	main	[{"commit":"20c32eb457b17c8d067e2633dbae4feb15291a0c","emails":["author@example.com"]}]
01a2ce7b-bffa-77c6-a7b5-8de21f170bcb	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	451d0591b0c0675f83e5258aa52b6209b3461a6d	\N	Start the project	Admin	2026-12-31 23:42:26+00	2026-12-31 23:42:26.298919+00	polder.yml	["maintenance","tables"]	[{"name":"dev","valid":true}]	0	0	[]	main	[{"commit":"451d0591b0c0675f83e5258aa52b6209b3461a6d","emails":["admin@example.com"]}]
01a2ce7b-c58e-7119-953a-54200cbf9bec	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	aa99437c95d0710f76aab4ee8cb967b3a4977943	\N	Import main.iot from dev	Admin	2026-12-31 23:42:26+00	2026-12-31 23:42:27.726914+00	polder.yml	["maintenance","tables"]	[{"name":"dev","valid":true}]	0	0	[]	main	[{"commit":"aa99437c95d0710f76aab4ee8cb967b3a4977943","emails":["admin@example.com"]}]
01a2ce7b-ce56-7162-bb8e-87c0d99ccfcb	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	1ac10a891e9f2841a7fcc1364aa63bd7b666119d	\N	Change	Author	2026-12-31 23:42:29+00	2026-12-31 23:42:29.974019+00	polder.yml	["maintenance","tables"]	[{"name":"dev","valid":true},{"name":"prod","valid":true}]	0	0	[]	main	[{"commit":"1ac10a891e9f2841a7fcc1364aa63bd7b666119d","emails":["author@example.com"]}]
\.


COPY public.run_cells (run_id, job, location, rule, cell, status, is_of_table, version, files, bytes, rows_deleted, files_compacted, files_deleted, bytes_freed, bytes_backed_up) FROM stdin;
01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	nightly	/tmp/polder-release/lake/raw	0	{"job":"nightly","location":"/tmp/polder-release/lake/raw","name":null,"rule":0,"status":"done","outcome":{"type":"backup","stored_at":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-9a63e53b","tables":2,"files_copied":4,"bytes_copied":4150,"files_unchanged":0,"missed":[],"notes":[]},"before":null,"after":null}	done	f	\N	\N	\N	0	0	0	0	4150
01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	nightly	/tmp/polder-release/lake/raw/held	1	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":1,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	nightly	/tmp/polder-release/lake/raw/events	1	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":1,"status":"done","outcome":{"type":"retention","cutoff":"2026-12-01T23:42:24.435931650Z","rows_deleted":1,"files_removed":1,"files_added":1,"evidence":null,"notes":[]},"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":1,"files":1,"bytes":410,"rows":1}}	done	t	1	1	410	1	0	0	0	0
01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	nightly	/tmp/polder-release/lake/raw/held	2	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":2,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	nightly	/tmp/polder-release/lake/raw/events	2	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":2,"status":"done","outcome":{"type":"optimize","files_removed":0,"files_added":0,"bytes_rewritten":0,"zorder_by":[],"notes":[]},"before":{"version":1,"files":1,"bytes":410,"rows":1},"after":{"version":1,"files":1,"bytes":410,"rows":1}}	done	t	1	1	410	0	0	0	0	0
01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	nightly	/tmp/polder-release/lake/raw/held	3	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":3,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	nightly	/tmp/polder-release/lake/raw/events	3	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":3,"status":"done","outcome":{"type":"vacuum","window_hours":168,"window_set_by":"rule","files_deleted":0,"bytes_freed":0,"files_kept_in_doubt":0,"time_travel_from":{"version":0,"at":"2026-12-31T23:42:23.727Z"},"change_feed_from":null,"remedy":null,"notes":[]},"before":{"version":1,"files":1,"bytes":410,"rows":1},"after":{"version":1,"files":1,"bytes":410,"rows":1}}	done	t	1	1	410	0	0	0	0	0
01a2ce7b-ba0d-7684-b600-1ca1f6168beb	nightly	/tmp/polder-release/lake/raw/events	2	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":2,"status":"done","outcome":{"type":"optimize","files_removed":0,"files_added":0,"bytes_rewritten":0,"zorder_by":[],"notes":[]},"before":{"version":1,"files":1,"bytes":832,"rows":1},"after":{"version":1,"files":1,"bytes":832,"rows":1}}	done	t	1	1	832	0	0	0	0	0
01a2ce7b-ba0d-7684-b600-1ca1f6168beb	nightly	/tmp/polder-release/lake/raw	0	{"job":"nightly","location":"/tmp/polder-release/lake/raw","name":null,"rule":0,"status":"done","outcome":{"type":"backup","stored_at":"/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83","tables":2,"files_copied":4,"bytes_copied":4150,"files_unchanged":0,"missed":[],"notes":[]},"before":null,"after":null}	done	f	\N	\N	\N	0	0	0	0	4150
01a2ce7b-ba0d-7684-b600-1ca1f6168beb	nightly	/tmp/polder-release/lake/raw/held	2	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":2,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2ce7b-ba0d-7684-b600-1ca1f6168beb	nightly	/tmp/polder-release/lake/raw/held	1	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":1,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2ce7b-ba0d-7684-b600-1ca1f6168beb	nightly	/tmp/polder-release/lake/raw/events	1	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":1,"status":"done","outcome":{"type":"retention","cutoff":"2026-12-01T23:42:24.775331723Z","rows_deleted":1,"files_removed":1,"files_added":1,"evidence":{"table":"/tmp/polder-release/lake/raw/events","run":"01a2ce7b-ba0d-7684-b600-1ca1f6168beb","job":"nightly","user":"Admin","deleted_at":"2026-12-31T23:42:25.159117311Z","column":"at","cutoff":"2026-12-01T23:42:24.775331723Z","rows":1,"version_before":0,"version_after":1,"traced_at":"2026-12-31T23:42:25.223752544Z","survives_in":{"old_files":1,"files_behind_deletion_vectors":0,"live_files":0,"change_data_files":0,"backups":["/tmp/polder-release/backups/dev/Nightly/tmp-polder-release-lake-raw-6879d7ebd2d5ead3/2026-12-31T234224Z-4dc4be83"],"not_checked":[]}},"notes":[]},"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":1,"files":1,"bytes":832,"rows":1}}	done	t	1	1	832	1	0	0	0	0
01a2ce7b-ba0d-7684-b600-1ca1f6168beb	nightly	/tmp/polder-release/lake/raw/held	3	{"job":"nightly","location":"/tmp/polder-release/lake/raw/held","name":null,"rule":3,"status":"skipped","cause":"Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry","remedy":null,"before":{"version":0,"files":1,"bytes":820,"rows":2},"after":{"version":0,"files":1,"bytes":820,"rows":2}}	skipped	t	0	1	820	0	0	0	0	0
01a2ce7b-ba0d-7684-b600-1ca1f6168beb	nightly	/tmp/polder-release/lake/raw/events	3	{"job":"nightly","location":"/tmp/polder-release/lake/raw/events","name":null,"rule":3,"status":"done","outcome":{"type":"vacuum","window_hours":168,"window_set_by":"rule","files_deleted":0,"bytes_freed":0,"files_kept_in_doubt":0,"time_travel_from":{"version":0,"at":"2026-12-31T23:42:23.727Z"},"change_feed_from":null,"remedy":null,"notes":[]},"before":{"version":1,"files":1,"bytes":832,"rows":1},"after":{"version":1,"files":1,"bytes":832,"rows":1}}	done	t	1	1	832	0	0	0	0	0
\.


COPY public.runs (id, project_id, environment_id, revision_id, number, mode, lake, job_names, jobs, warnings, requested, overtaken, task_id, totals) FROM stdin;
01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b6c3-75fa-97c8-47ba7387c963	1	preview	"/tmp/polder-release/lake"	{nightly}	[{"name":"nightly","file":"maintenance/jobs.yml","paths":["raw"],"tables":[],"exclude":[],"schedule":null,"rules":[{"type":"backup","name":"Nightly","mode":"archive","keep_days":null},{"type":"retention","column":"at","days":30,"max_delete_percent":null,"zone":null,"purge":false},{"type":"optimize","zorder_by":[]},{"type":"vacuum","hours":168}]}]	[]	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:24.435931650Z"}	Run 2 has been started since.	01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	{"tables":2,"cells":7,"done":4,"skipped":3,"overdue":0,"failed":0,"rows_deleted":1,"files_compacted":0,"files_deleted":0,"bytes_freed":0,"bytes_backed_up":4150}
01a2ce7b-ba0d-7684-b600-1ca1f6168beb	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b6c3-75fa-97c8-47ba7387c963	2	run	"/tmp/polder-release/lake"	{nightly}	[{"name":"nightly","file":"maintenance/jobs.yml","paths":["raw"],"tables":[],"exclude":[],"schedule":null,"rules":[{"type":"backup","name":"Nightly","mode":"archive","keep_days":null},{"type":"retention","column":"at","days":30,"max_delete_percent":null,"zone":null,"purge":false},{"type":"optimize","zorder_by":[]},{"type":"vacuum","hours":168}]}]	[]	{"by":{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"},"at":"2026-12-31T23:42:24.775331723Z"}	The environment has moved to another revision since this run began.	01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	{"tables":2,"cells":7,"done":4,"skipped":3,"overdue":0,"failed":0,"rows_deleted":1,"files_compacted":0,"files_deleted":0,"bytes_freed":0,"bytes_backed_up":4150}
\.


COPY public.scans (id, environment_id, task_id, counts) FROM stdin;
01a2ce7b-a677-73f5-b0b9-ba4953fc0eb3	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-a675-72c5-9df8-ba39abdc02e6	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2ce7b-a8af-704c-b5a4-45befbb4eb22	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-a8a8-76d2-ac1d-0b366c803956	{"in_sync":0,"pending":0,"drifted":1,"unmanaged":0,"not_read":0}
01a2ce7b-b037-7505-add3-24d37da9796f	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b034-73f0-8af9-04c9eb08672e	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2ce7b-b086-7514-a2b6-3e21cf1621d2	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b083-72e3-80fd-7c503704d005	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2ce7b-be84-7067-9dc5-4476dd7155e7	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-be7f-750d-ad5b-ccc1dfddc345	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2ce7b-c664-7120-8fb7-fa7f87ea1b6a	01a2ce7b-c055-7678-bef5-3e574c067ccf	01a2ce7b-c662-7150-90ae-daa79e813761	{"in_sync":1,"pending":0,"drifted":0,"unmanaged":0,"not_read":0}
01a2ce7b-c83d-70fe-8c06-deff03c57b3f	01a2ce7b-c055-7678-bef5-3e574c067ccf	01a2ce7b-c836-7164-b8de-ac34b61d4636	{"in_sync":0,"pending":0,"drifted":1,"unmanaged":0,"not_read":0}
\.


COPY public.seaql_migrations (version, applied_at) FROM stdin;
0001_initial	1798760535
0002_maintenance	1798760535
0003_people	1798760535
0004_approvals	1798760535
0005_notices	1798760535
0006_git	1798760535
0007_warehouses	1798760535
0008_estate	1798760535
0009_impact	1798760535
0010_kept_repositories	1798760535
0011_scale	1798760535
\.


COPY public.sessions (id, user_id, refresh_token_hash, created_at, expires_at, by_password) FROM stdin;
01a2ce7b-9a5e-7738-9da6-963a6279873d	01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	a485501fad0c5d815491fe7335c1e2dc2882533235f95a680faaeb24934833e7	2026-12-31 23:42:16.668912+00	2027-01-14 23:42:16.668912+00	t
01a2ce7b-b547-72f5-aab2-6703839534f4	01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3	085604e34b1469eb4fe72870ca6fc68b720272e5b3531ae48e9db6dfff630c7f	2026-12-31 23:42:23.559383+00	2027-01-14 23:42:23.559383+00	t
\.


COPY public.sign_in_settings (id, passwords, provider, sealed_client_secret) FROM stdin;
2d162290-03b9-493c-a9d8-fe53c4a4b67e	t	\N	\N
\.


COPY public.sso_attempts (state, joining_user_id, link_hash, session_id, return_to, expires_at) FROM stdin;
\.


COPY public.step_runs (plan_id, step, record, started_at, finished_at) FROM stdin;
01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	0	{"step":0,"status":"done","version_before":null,"error":null}	2026-12-31 23:42:19.195618+00	2026-12-31 23:42:19.250337+00
01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	1	{"step":1,"status":"done","version_before":null,"error":null}	2026-12-31 23:42:19.276744+00	2026-12-31 23:42:19.306829+00
01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	2	{"step":2,"status":"done","version_before":0,"error":null}	2026-12-31 23:42:19.369324+00	2026-12-31 23:42:19.40484+00
\.


COPY public.task_log_lines (task_id, sequence, at, text) FROM stdin;
01a2ce7b-9b37-731d-ad6b-c00001a9237c	1	2026-12-31 23:42:17.046262+00	Fetching main from the repository /tmp/polder-release/specs.
01a2ce7b-9b37-731d-ad6b-c00001a9237c	2	2026-12-31 23:42:17.387947+00	Synced 30eb200.
01a2ce7b-9f7b-77f2-b4ac-51f6a693f6f6	3	2026-12-31 23:42:18.241172+00	Comparing 1 spec with what is live.
01a2ce7b-9f7b-77f2-b4ac-51f6a693f6f6	4	2026-12-31 23:42:18.61942+00	The plan has 3 steps.
01a2ce7b-a3ca-7263-97ca-76785df27b73	5	2026-12-31 23:42:19.229195+00	Step 1 of 3, dev.iot: Create schema
01a2ce7b-a3ca-7263-97ca-76785df27b73	6	2026-12-31 23:42:19.269118+00	Step 1 is done.
01a2ce7b-a3ca-7263-97ca-76785df27b73	7	2026-12-31 23:42:19.28955+00	Step 2 of 3, dev.iot.readings: Create table
01a2ce7b-a3ca-7263-97ca-76785df27b73	8	2026-12-31 23:42:19.326811+00	Step 2 is done.
01a2ce7b-a3ca-7263-97ca-76785df27b73	9	2026-12-31 23:42:19.380629+00	Step 3 of 3, dev.iot.readings: Grant SELECT to analysts
01a2ce7b-a3ca-7263-97ca-76785df27b73	10	2026-12-31 23:42:19.410242+00	Step 3 is done.
01a2ce7b-a3ca-7263-97ca-76785df27b73	11	2026-12-31 23:42:19.44624+00	Comparing 1 spec with what is live.
01a2ce7b-a3ca-7263-97ca-76785df27b73	12	2026-12-31 23:42:19.689183+00	Applied 3 steps.
01a2ce7b-a675-72c5-9df8-ba39abdc02e6	13	2026-12-31 23:42:19.866322+00	Comparing 1 spec with what is live.
01a2ce7b-a675-72c5-9df8-ba39abdc02e6	14	2026-12-31 23:42:19.951291+00	Found 1 in sync.
01a2ce7b-a8a8-76d2-ac1d-0b366c803956	15	2026-12-31 23:42:20.423365+00	Comparing 1 spec with what is live.
01a2ce7b-a8a8-76d2-ac1d-0b366c803956	16	2026-12-31 23:42:20.793756+00	Found 1 drifted.
01a2ce7b-ab92-72fe-be6a-cf2414cee544	17	2026-12-31 23:42:21.332457+00	Making the edits on 30eb200.
01a2ce7b-ab92-72fe-be6a-cf2414cee544	18	2026-12-31 23:42:21.438778+00	Pushing ada0084 to polder/adopt-20261231-ce54bc.
01a2ce7b-ab92-72fe-be6a-cf2414cee544	19	2026-12-31 23:42:21.669461+00	Pushed polder/adopt-20261231-ce54bc.
01a2ce7b-ae73-7230-a27e-68d3171171aa	20	2026-12-31 23:42:21.871009+00	Fetching main from the repository /tmp/polder-release/specs.
01a2ce7b-ae73-7230-a27e-68d3171171aa	21	2026-12-31 23:42:22.270892+00	Synced ada0084.
01a2ce7b-b034-73f0-8af9-04c9eb08672e	22	2026-12-31 23:42:22.364339+00	Comparing 1 spec with what is live.
01a2ce7b-b034-73f0-8af9-04c9eb08672e	23	2026-12-31 23:42:22.45128+00	Found 1 in sync.
01a2ce7b-b083-72e3-80fd-7c503704d005	24	2026-12-31 23:42:22.538273+00	Comparing 1 spec with what is live.
01a2ce7b-b083-72e3-80fd-7c503704d005	25	2026-12-31 23:42:22.636198+00	Found 1 in sync.
01a2ce7b-b21d-7460-af09-c3979339331c	26	2026-12-31 23:42:22.828506+00	Comparing 1 spec with what is live.
01a2ce7b-b21d-7460-af09-c3979339331c	27	2026-12-31 23:42:22.900843+00	The plan has 0 steps.
01a2ce7b-b434-7606-83ab-418d691f8407	28	2026-12-31 23:42:23.333803+00	Fetching main from the repository /tmp/polder-release/specs.
01a2ce7b-b434-7606-83ab-418d691f8407	29	2026-12-31 23:42:23.431944+00	Nothing is new as of ada0084.
01a2ce7b-b61a-77c5-9abb-b62a752178d8	30	2026-12-31 23:42:23.828377+00	Fetching main from the repository /tmp/polder-release/specs.
01a2ce7b-b61a-77c5-9abb-b62a752178d8	31	2026-12-31 23:42:24.035124+00	Synced 20c32eb.
01a2ce7b-b712-73eb-ae26-5f006b995a0a	32	2026-12-31 23:42:24.141088+00	Comparing 1 spec with what is live.
01a2ce7b-b712-73eb-ae26-5f006b995a0a	33	2026-12-31 23:42:24.394238+00	The plan has 0 steps.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	34	2026-12-31 23:42:24.498088+00	nightly has 7 steps.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	35	2026-12-31 23:42:24.549962+00	nightly, raw: backup is done.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	36	2026-12-31 23:42:24.57987+00	nightly, raw/held: retention is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	37	2026-12-31 23:42:24.591498+00	nightly, raw/events: retention is done.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	38	2026-12-31 23:42:24.614886+00	nightly, raw/held: optimize is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	39	2026-12-31 23:42:24.619141+00	nightly, raw/events: optimize is done.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	40	2026-12-31 23:42:24.630517+00	nightly, raw/held: vacuum is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	41	2026-12-31 23:42:24.636949+00	nightly, raw/events: vacuum is done.
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	42	2026-12-31 23:42:24.670602+00	It would delete 1 row and 0 files in 2 tables, with 0 failures.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	43	2026-12-31 23:42:24.867731+00	nightly has 7 steps.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	44	2026-12-31 23:42:25.047147+00	nightly, raw: backup is done.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	45	2026-12-31 23:42:25.155021+00	nightly, raw/held: retention is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	46	2026-12-31 23:42:25.2143+00	nightly, raw/held: optimize is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	47	2026-12-31 23:42:25.239861+00	nightly, raw/events: retention is done.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	48	2026-12-31 23:42:25.290325+00	nightly, raw/held: vacuum is skipped. Admin put a legal hold on /tmp/polder-release/lake/raw/held: An inquiry.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	49	2026-12-31 23:42:25.300907+00	nightly, raw/events: optimize is done.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	50	2026-12-31 23:42:25.315391+00	nightly, raw/events: vacuum is done.
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	51	2026-12-31 23:42:25.365403+00	It deleted 1 row and 0 files in 2 tables, with 0 failures.
01a2ce7b-bcd4-713f-a58f-e2e4d3e625c4	52	2026-12-31 23:42:25.576973+00	It waits for an approval.
01a2ce7b-bdc9-729c-b617-bdc6faec9543	53	2026-12-31 23:42:25.858621+00	Restore raw/events from the backup Nightly, to restored/events.
01a2ce7b-bdc9-729c-b617-bdc6faec9543	54	2026-12-31 23:42:25.951473+00	It is applied.
01a2ce7b-be7f-750d-ad5b-ccc1dfddc345	55	2026-12-31 23:42:26.043346+00	Comparing 1 spec with what is live.
01a2ce7b-be7f-750d-ad5b-ccc1dfddc345	56	2026-12-31 23:42:26.143064+00	Found 1 in sync.
01a2ce7b-c098-736f-88d0-dab962467b45	57	2026-12-31 23:42:26.573739+00	Reading main.iot.
01a2ce7b-c098-736f-88d0-dab962467b45	58	2026-12-31 23:42:26.683762+00	Wrote 1 spec.
01a2ce7b-c205-707d-8532-949e753970bb	59	2026-12-31 23:42:27.400993+00	Committed aa99437.
01a2ce7b-c411-71a3-8c2f-dc3a8177e7e4	60	2026-12-31 23:42:27.475497+00	Fetching main from the repository that Polder keeps.
01a2ce7b-c411-71a3-8c2f-dc3a8177e7e4	61	2026-12-31 23:42:27.955383+00	Synced aa99437.
01a2ce7b-c662-7150-90ae-daa79e813761	62	2026-12-31 23:42:28.041743+00	Comparing 1 spec with what is live.
01a2ce7b-c662-7150-90ae-daa79e813761	63	2026-12-31 23:42:28.233487+00	Found 1 in sync.
01a2ce7b-c836-7164-b8de-ac34b61d4636	64	2026-12-31 23:42:28.496501+00	Comparing 1 spec with what is live.
01a2ce7b-c836-7164-b8de-ac34b61d4636	65	2026-12-31 23:42:29.033806+00	Found 1 drifted.
01a2ce7b-cc4b-7504-95fb-91d7156be165	66	2026-12-31 23:42:29.640756+00	Fetching main from the repository /tmp/polder-release/specs.
01a2ce7b-cc4b-7504-95fb-91d7156be165	67	2026-12-31 23:42:30.459776+00	Synced 1ac10a8.
01a2ce7b-d012-725e-97ff-fa8b7c38c35a	68	2026-12-31 23:42:30.652859+00	Comparing 2 specs with what is live.
01a2ce7b-d012-725e-97ff-fa8b7c38c35a	69	2026-12-31 23:42:31.293315+00	The plan has 2 steps.
01a2ce7b-d3fc-7160-938c-35aaed5afdf5	70	2026-12-31 23:42:31.543262+00	Comparing 2 specs with what is live.
01a2ce7b-d3fc-7160-938c-35aaed5afdf5	71	2026-12-31 23:42:32.045374+00	The plan has 2 steps.
\.


COPY public.tasks (id, kind, state, exclusive_key, attempt, lost_attempts, lease_expires_at, cancel_requested, progress, error, project_id, environment_id, plan_id, proposal_id, requested_by, created_at, started_at, finished_at, places, run_id, intervention_id) FROM stdin;
01a2ce7b-9b37-731d-ad6b-c00001a9237c	sync	succeeded	git:01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:16.884263+00	2026-12-31 23:42:16.907504+00	2026-12-31 23:42:17.402034+00	{}	\N	\N
01a2ce7b-ab92-72fe-be6a-cf2414cee544	export	succeeded	git:01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	01a2ce7b-ab68-73a5-886a-d88284ce54bc	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:21.06766+00	2026-12-31 23:42:21.083916+00	2026-12-31 23:42:21.669958+00	{}	\N	\N
01a2ce7b-9f7b-77f2-b4ac-51f6a693f6f6	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:17.933871+00	2026-12-31 23:42:18.045737+00	2026-12-31 23:42:18.629209+00	{}	\N	\N
01a2ce7b-ae73-7230-a27e-68d3171171aa	sync	succeeded	git:01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:21.806414+00	2026-12-31 23:42:21.82958+00	2026-12-31 23:42:22.271192+00	{}	\N	\N
01a2ce7b-a3ca-7263-97ca-76785df27b73	apply	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	{"done":3,"total":3}	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-9f68-7403-92e5-2b8f8bda2d85	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:19.055208+00	2026-12-31 23:42:19.098726+00	2026-12-31 23:42:19.695955+00	{/tmp/polder-release/lake/}	\N	\N
01a2ce7b-b61a-77c5-9abb-b62a752178d8	sync	succeeded	git:01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:23.764371+00	2026-12-31 23:42:23.783342+00	2026-12-31 23:42:24.036441+00	{}	\N	\N
01a2ce7b-a675-72c5-9df8-ba39abdc02e6	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:19.751547+00	2026-12-31 23:42:19.791658+00	2026-12-31 23:42:19.953414+00	{}	\N	\N
01a2ce7b-b034-73f0-8af9-04c9eb08672e	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:22.125323+00	2026-12-31 23:42:22.286362+00	2026-12-31 23:42:22.461595+00	{}	\N	\N
01a2ce7b-a8a8-76d2-ac1d-0b366c803956	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:20.314643+00	2026-12-31 23:42:20.351999+00	2026-12-31 23:42:20.794219+00	{}	\N	\N
01a2ce7b-b083-72e3-80fd-7c503704d005	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:22.316254+00	2026-12-31 23:42:22.470432+00	2026-12-31 23:42:22.64151+00	{}	\N	\N
01a2ce7b-ba1c-77f4-b0a9-ff07bc7bf9ab	maintain	succeeded	\N	1	0	\N	f	{"done":7,"total":7}	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:24.765043+00	2026-12-31 23:42:24.812568+00	2026-12-31 23:42:25.370813+00	{/tmp/polder-release/lake/,s3://archive/,/tmp/polder-release/backups/dev/}	01a2ce7b-ba0d-7684-b600-1ca1f6168beb	\N
01a2ce7b-b21d-7460-af09-c3979339331c	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b21b-7217-a3d0-bc41b1a50db4	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:22.743267+00	2026-12-31 23:42:22.773304+00	2026-12-31 23:42:22.901847+00	{}	\N	\N
01a2ce7b-b712-73eb-ae26-5f006b995a0a	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-b70a-7790-8309-48a7bdb0a599	\N	{"id":null,"name":"Polder"}	2026-12-31 23:42:23.944953+00	2026-12-31 23:42:24.043682+00	2026-12-31 23:42:24.39457+00	{}	\N	\N
01a2ce7b-b434-7606-83ab-418d691f8407	sync	succeeded	git:01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:23.278714+00	2026-12-31 23:42:23.29526+00	2026-12-31 23:42:23.432677+00	{}	\N	\N
01a2ce7b-bcd4-713f-a58f-e2e4d3e625c4	plan_intervention	succeeded	\N	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:25.487512+00	2026-12-31 23:42:25.503436+00	2026-12-31 23:42:25.582185+00	{}	\N	01a2ce7b-bcd4-713f-a58f-e2e32ea3a420
01a2ce7b-be7f-750d-ad5b-ccc1dfddc345	scan	succeeded	lake:/tmp/polder-release/lake	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:25.895723+00	2026-12-31 23:42:25.987944+00	2026-12-31 23:42:26.150415+00	{}	\N	\N
01a2ce7b-b8bb-7702-9dcb-c9e8d32edb7c	preview	succeeded	\N	1	0	\N	f	{"done":7,"total":7}	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:24.431615+00	2026-12-31 23:42:24.449075+00	2026-12-31 23:42:24.673565+00	{}	01a2ce7b-b8b5-757c-91a6-d64b86a2d91c	\N
01a2ce7b-bdc9-729c-b617-bdc6faec9543	intervene	succeeded	\N	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:25.725393+00	2026-12-31 23:42:25.755834+00	2026-12-31 23:42:25.954472+00	{/tmp/polder-release/lake/,s3://archive/,/tmp/polder-release/backups/dev/}	\N	01a2ce7b-bcd4-713f-a58f-e2e32ea3a420
01a2ce7b-c098-736f-88d0-dab962467b45	import	succeeded	\N	1	0	\N	f	\N	\N	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	01a2ce7b-c096-755e-b757-3d90873dadd0	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:26.061606+00	2026-12-31 23:42:26.518743+00	2026-12-31 23:42:26.684217+00	{}	\N	\N
01a2ce7b-c205-707d-8532-949e753970bb	export	succeeded	git:01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	1	0	\N	f	\N	\N	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	01a2ce7b-c096-755e-b757-3d90873dadd0	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:26.761788+00	2026-12-31 23:42:26.872111+00	2026-12-31 23:42:27.403412+00	{}	\N	\N
01a2ce7b-c662-7150-90ae-daa79e813761	scan	succeeded	lake:/tmp/polder-release/found	1	0	\N	f	\N	\N	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:27.765139+00	2026-12-31 23:42:27.981948+00	2026-12-31 23:42:28.233956+00	{}	\N	\N
01a2ce7b-c411-71a3-8c2f-dc3a8177e7e4	sync	succeeded	git:01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	1	0	\N	f	\N	\N	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	\N	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:27.32193+00	2026-12-31 23:42:27.430968+00	2026-12-31 23:42:27.962975+00	{}	\N	\N
01a2ce7b-c836-7164-b8de-ac34b61d4636	scan	succeeded	lake:/tmp/polder-release/found	1	0	\N	f	\N	\N	01a2ce7b-bf0d-7179-8212-1ddf1ef31c35	01a2ce7b-c055-7678-bef5-3e574c067ccf	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:28.38762+00	2026-12-31 23:42:28.433761+00	2026-12-31 23:42:29.039597+00	{}	\N	\N
01a2ce7b-d012-725e-97ff-fa8b7c38c35a	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d004-745a-9d22-95b1b154cc47	\N	{"id":null,"name":"Polder"}	2026-12-31 23:42:30.020054+00	2026-12-31 23:42:30.486559+00	2026-12-31 23:42:31.30405+00	{}	\N	\N
01a2ce7b-cc4b-7504-95fb-91d7156be165	sync	succeeded	git:01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	\N	\N	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:29.437272+00	2026-12-31 23:42:29.504543+00	2026-12-31 23:42:30.465908+00	{}	\N	\N
01a2ce7b-d3fc-7160-938c-35aaed5afdf5	plan	succeeded	\N	1	0	\N	f	\N	\N	01a2ce7b-9b34-7707-b3fc-5bb0f4424eb9	01a2ce7b-9e98-7174-8cc2-c38285979b58	01a2ce7b-d3fa-7139-af15-89d35cf13219	\N	{"id":"01a2ce7b-9a4d-7363-b944-56e4e45b0b9d","name":"Admin"}	2026-12-31 23:42:31.402571+00	2026-12-31 23:42:31.442202+00	2026-12-31 23:42:32.046793+00	{}	\N	\N
\.


COPY public.users (id, name, email, password_hash, is_administrator, created_at, kind, email_confirmed, sso_issuer, sso_subject, last_sign_in_at, deactivated_at) FROM stdin;
01a2ce7b-9a4d-7363-b944-56e4e45b0b9d	Admin	admin@example.com	$argon2id$v=19$m=19456,t=2,p=1$qlCwHLZhxZfAmM0fy19jMA$YpCMPqaKNsJ4H9hFuluKU128o0M7J2TQ0VrRAGb59uo	t	2026-12-31 23:42:16.653998+00	person	t	\N	\N	2026-12-31 23:42:16.668912+00	\N
01a2ce7b-b498-722f-96c7-b7ab2436c112	Invited	invited@example.com	\N	f	2026-12-31 23:42:23.384773+00	person	t	\N	\N	\N	\N
01a2ce7b-b4c6-74f7-b317-2ec4acb18ca3	Approver	approver@example.com	$argon2id$v=19$m=19456,t=2,p=1$XmKIM42ZDKtTGwZOBNdlQg$9TwXcp5UjoHhoph8JoQJqkgHIs+ylLTLx6kkLwinwbA	f	2026-12-31 23:42:23.430729+00	person	t	\N	\N	2026-12-31 23:42:23.559383+00	\N
01a2ce7b-b562-749f-9600-fa125ffe8eec	Pipeline	01a2ce7b-b562-749f-9600-fa125ffe8eec@service.invalid	\N	f	2026-12-31 23:42:23.586619+00	service	t	\N	\N	\N	\N
\.


COPY public.welcome_links (user_id, token_hash, expires_at) FROM stdin;
01a2ce7b-b498-722f-96c7-b7ab2436c112	efd07001d0f6dec5a40776f289cf6894fa8a6a845d6e77f46f8d4ff7207a14ee	2027-01-07 23:42:23.392439+00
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


