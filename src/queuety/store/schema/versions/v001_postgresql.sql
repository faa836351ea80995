CREATE TABLE IF NOT EXISTS queuety_batches (
    id BIGSERIAL NOT NULL,
    name VARCHAR(191),
    allows_failures SMALLINT NOT NULL,
    created_at DOUBLE PRECISION NOT NULL,
    finished_at DOUBLE PRECISION,
    settled_at DOUBLE PRECISION,
    tally TEXT NOT NULL,
    callbacks TEXT NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_batches_settled ON queuety_batches (settled_at) WHERE settled_at IS NOT NULL;

CREATE TABLE IF NOT EXISTS queuety_controls (
    kind VARCHAR(191) NOT NULL,
    name VARCHAR(255) NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (kind, name)
);

CREATE TABLE IF NOT EXISTS queuety_edges (
    id BIGSERIAL NOT NULL,
    parent_id BIGINT NOT NULL,
    child_id BIGINT NOT NULL,
    met SMALLINT NOT NULL,
    unlinked SMALLINT,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_edges_child ON queuety_edges (child_id, met);
CREATE INDEX IF NOT EXISTS queuety_edges_parent ON queuety_edges (parent_id);
CREATE INDEX IF NOT EXISTS queuety_edges_unlinked ON queuety_edges (unlinked) WHERE unlinked IS NOT NULL;

CREATE TABLE IF NOT EXISTS queuety_errors (
    id BIGSERIAL NOT NULL,
    job_id BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    type VARCHAR(191) NOT NULL,
    hook VARCHAR(255),
    message TEXT NOT NULL,
    traceback TEXT NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_errors_job ON queuety_errors (job_id);

CREATE TABLE IF NOT EXISTS queuety_gates (
    gate VARCHAR(255) NOT NULL,
    used BIGINT NOT NULL,
    capacity BIGINT,
    scout BIGINT,
    wake_at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (gate)
);
CREATE INDEX IF NOT EXISTS queuety_gates_wake ON queuety_gates (wake_at);

CREATE TABLE IF NOT EXISTS queuety_jobs (
    id BIGSERIAL NOT NULL,
    state SMALLINT NOT NULL,
    queue VARCHAR(191) NOT NULL,
    sort_key DOUBLE PRECISION NOT NULL,
    tier SMALLINT NOT NULL,
    handler VARCHAR(191) NOT NULL,
    attempts INTEGER DEFAULT '0' NOT NULL,
    max_attempts INTEGER NOT NULL,
    watched SMALLINT DEFAULT '0' NOT NULL,
    size INTEGER NOT NULL,
    created_at DOUBLE PRECISION NOT NULL,
    available_at DOUBLE PRECISION NOT NULL,
    started_at DOUBLE PRECISION,
    finished_at DOUBLE PRECISION,
    claim BIGINT,
    worker_id BIGINT,
    held_by VARCHAR(255),
    owner VARCHAR(191),
    tag VARCHAR(255),
    policy TEXT,
    note TEXT,
    progress TEXT,
    result TEXT,
    payload TEXT NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_jobs_held ON queuety_jobs (held_by, queue, tier, id) WHERE held_by IS NOT NULL;
CREATE INDEX IF NOT EXISTS queuety_jobs_line ON queuety_jobs (state, queue, sort_key, id);
CREATE INDEX IF NOT EXISTS queuety_jobs_owned ON queuety_jobs (owner, id) WHERE owner IS NOT NULL;

CREATE TABLE IF NOT EXISTS queuety_permits (
    id BIGSERIAL NOT NULL,
    gate VARCHAR(255) NOT NULL,
    job_id BIGINT,
    weight INTEGER NOT NULL,
    linger DOUBLE PRECISION NOT NULL,
    expires_at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_permits_gate ON queuety_permits (gate, expires_at);
CREATE INDEX IF NOT EXISTS queuety_permits_job ON queuety_permits (job_id) WHERE job_id IS NOT NULL;

CREATE TABLE IF NOT EXISTS queuety_recalls (
    id BIGSERIAL NOT NULL,
    owner VARCHAR(191) NOT NULL,
    above BIGINT NOT NULL,
    upto BIGINT NOT NULL,
    reach SMALLINT NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE IF NOT EXISTS queuety_rollups (
    minute BIGINT NOT NULL,
    source BIGINT NOT NULL,
    queue VARCHAR(191) NOT NULL,
    handler VARCHAR(191) NOT NULL,
    completed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    seconds DOUBLE PRECISION NOT NULL,
    slowest DOUBLE PRECISION NOT NULL,
    waited DOUBLE PRECISION NOT NULL,
    durations TEXT NOT NULL,
    PRIMARY KEY (minute, source, queue, handler)
);

CREATE TABLE IF NOT EXISTS queuety_schedules (
    name VARCHAR(191) NOT NULL,
    timing TEXT NOT NULL,
    counted_from DOUBLE PRECISION NOT NULL,
    declared_until DOUBLE PRECISION,
    last_run_at DOUBLE PRECISION,
    last_job_id BIGINT,
    job TEXT NOT NULL,
    PRIMARY KEY (name)
);

CREATE TABLE IF NOT EXISTS queuety_schema (
    version INTEGER NOT NULL,
    PRIMARY KEY (version)
);

CREATE TABLE IF NOT EXISTS queuety_unique_keys (
    digest VARCHAR(191) NOT NULL,
    job_id BIGINT NOT NULL,
    PRIMARY KEY (digest)
);
CREATE INDEX IF NOT EXISTS queuety_unique_keys_job ON queuety_unique_keys (job_id);

CREATE TABLE IF NOT EXISTS queuety_workers (
    id BIGINT NOT NULL,
    host VARCHAR(255) NOT NULL,
    pid INTEGER NOT NULL,
    queues TEXT NOT NULL,
    processes INTEGER NOT NULL,
    concurrency INTEGER NOT NULL,
    started_at DOUBLE PRECISION NOT NULL,
    seen_at DOUBLE PRECISION NOT NULL,
    expires_at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE IF NOT EXISTS queuety_workflow_events (
    id BIGSERIAL NOT NULL,
    run_id BIGINT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    type VARCHAR(191) NOT NULL,
    step VARCHAR(191),
    job_id BIGINT,
    detail TEXT,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_events_run ON queuety_workflow_events (run_id, id);

CREATE TABLE IF NOT EXISTS queuety_workflow_keys (
    digest VARCHAR(191) NOT NULL,
    run_id BIGINT NOT NULL,
    PRIMARY KEY (digest)
);

CREATE TABLE IF NOT EXISTS queuety_workflow_outputs (
    id BIGSERIAL NOT NULL,
    run_id BIGINT NOT NULL,
    entries TEXT NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_outputs_run ON queuety_workflow_outputs (run_id);

CREATE TABLE IF NOT EXISTS queuety_workflow_runs (
    id BIGSERIAL NOT NULL,
    name VARCHAR(191) NOT NULL,
    status VARCHAR(191) NOT NULL,
    parent_id BIGINT,
    root_id BIGINT,
    key_digest VARCHAR(191),
    created_at DOUBLE PRECISION NOT NULL,
    finished_at DOUBLE PRECISION,
    settled_at DOUBLE PRECISION,
    due_at DOUBLE PRECISION,
    state_bytes INTEGER NOT NULL,
    progress TEXT NOT NULL,
    plan TEXT NOT NULL,
    state TEXT,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_runs_due ON queuety_workflow_runs (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX IF NOT EXISTS queuety_workflow_runs_parent ON queuety_workflow_runs (parent_id, id) WHERE parent_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS queuety_workflow_runs_settled ON queuety_workflow_runs (settled_at) WHERE settled_at IS NOT NULL;
CREATE INDEX IF NOT EXISTS queuety_workflow_runs_status ON queuety_workflow_runs (status, id);

CREATE TABLE IF NOT EXISTS queuety_workflow_signals (
    id BIGSERIAL NOT NULL,
    run_id BIGINT NOT NULL,
    name VARCHAR(191) NOT NULL,
    unheard SMALLINT,
    data TEXT NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_signals_run ON queuety_workflow_signals (run_id, name, id);
CREATE INDEX IF NOT EXISTS queuety_workflow_signals_unheard ON queuety_workflow_signals (unheard) WHERE unheard IS NOT NULL;

CREATE TABLE IF NOT EXISTS queuety_workflow_states (
    run_id BIGINT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (run_id)
);

CREATE TABLE IF NOT EXISTS queuety_workflow_undos (
    id BIGSERIAL NOT NULL,
    run_id BIGINT NOT NULL,
    step_number INTEGER NOT NULL,
    output TEXT NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_undos_run ON queuety_workflow_undos (run_id, id);
ALTER TABLE queuety_jobs SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_delay = 1);
ALTER TABLE queuety_gates SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_delay = 1);
ALTER TABLE queuety_permits SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_delay = 1);
INSERT INTO queuety_schema (version) VALUES (1);
