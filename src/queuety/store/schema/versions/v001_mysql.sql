CREATE TABLE IF NOT EXISTS queuety_batches (
    id BIGINT NOT NULL AUTO_INCREMENT,
    name VARCHAR(191),
    allows_failures SMALLINT NOT NULL,
    created_at DOUBLE NOT NULL,
    finished_at DOUBLE,
    settled_at DOUBLE,
    tally LONGTEXT NOT NULL,
    callbacks LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_batches_settled ON queuety_batches (settled_at);

CREATE TABLE IF NOT EXISTS queuety_controls (
    kind VARCHAR(191) NOT NULL,
    name VARCHAR(255) NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (kind, name)
) {table_options};

CREATE TABLE IF NOT EXISTS queuety_edges (
    id BIGINT NOT NULL AUTO_INCREMENT,
    parent_id BIGINT NOT NULL,
    child_id BIGINT NOT NULL,
    met SMALLINT NOT NULL,
    unlinked SMALLINT,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_edges_child ON queuety_edges (child_id, met);
CREATE INDEX queuety_edges_parent ON queuety_edges (parent_id);
CREATE INDEX queuety_edges_unlinked ON queuety_edges (unlinked);

CREATE TABLE IF NOT EXISTS queuety_errors (
    id BIGINT NOT NULL AUTO_INCREMENT,
    job_id BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    at DOUBLE NOT NULL,
    type VARCHAR(191) NOT NULL,
    hook VARCHAR(255),
    message LONGTEXT NOT NULL,
    traceback LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_errors_job ON queuety_errors (job_id);

CREATE TABLE IF NOT EXISTS queuety_gates (
    gate VARCHAR(255) NOT NULL,
    used BIGINT NOT NULL,
    capacity BIGINT,
    scout BIGINT,
    wake_at DOUBLE NOT NULL,
    PRIMARY KEY (gate)
) {table_options};
CREATE INDEX queuety_gates_wake ON queuety_gates (wake_at);

CREATE TABLE IF NOT EXISTS queuety_jobs (
    id BIGINT NOT NULL AUTO_INCREMENT,
    state SMALLINT NOT NULL,
    queue VARCHAR(191) NOT NULL,
    sort_key DOUBLE NOT NULL,
    tier SMALLINT NOT NULL,
    handler VARCHAR(191) NOT NULL,
    attempts INTEGER NOT NULL DEFAULT '0',
    max_attempts INTEGER NOT NULL,
    watched SMALLINT NOT NULL DEFAULT '0',
    size INTEGER NOT NULL,
    created_at DOUBLE NOT NULL,
    available_at DOUBLE NOT NULL,
    started_at DOUBLE,
    finished_at DOUBLE,
    claim BIGINT,
    worker_id BIGINT,
    held_by VARCHAR(255),
    owner VARCHAR(191),
    tag VARCHAR(255),
    policy LONGTEXT,
    note LONGTEXT,
    progress LONGTEXT,
    result LONGTEXT,
    payload LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_jobs_held ON queuety_jobs (held_by, queue, tier, id);
CREATE INDEX queuety_jobs_line ON queuety_jobs (state, queue, sort_key, id);
CREATE INDEX queuety_jobs_owned ON queuety_jobs (owner, id);

CREATE TABLE IF NOT EXISTS queuety_permits (
    id BIGINT NOT NULL AUTO_INCREMENT,
    gate VARCHAR(255) NOT NULL,
    job_id BIGINT,
    weight INTEGER NOT NULL,
    linger DOUBLE NOT NULL,
    expires_at DOUBLE NOT NULL,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_permits_gate ON queuety_permits (gate, expires_at);
CREATE INDEX queuety_permits_job ON queuety_permits (job_id);

CREATE TABLE IF NOT EXISTS queuety_recalls (
    id BIGINT NOT NULL AUTO_INCREMENT,
    owner VARCHAR(191) NOT NULL,
    above BIGINT NOT NULL,
    upto BIGINT NOT NULL,
    reach SMALLINT NOT NULL,
    note LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) {table_options};

CREATE TABLE IF NOT EXISTS queuety_rollups (
    minute BIGINT NOT NULL,
    source BIGINT NOT NULL,
    queue VARCHAR(191) NOT NULL,
    handler VARCHAR(191) NOT NULL,
    completed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    seconds DOUBLE NOT NULL,
    slowest DOUBLE NOT NULL,
    waited DOUBLE NOT NULL,
    durations LONGTEXT NOT NULL,
    PRIMARY KEY (minute, source, queue, handler)
) {table_options};

CREATE TABLE IF NOT EXISTS queuety_schedules (
    name VARCHAR(191) NOT NULL,
    timing LONGTEXT NOT NULL,
    counted_from DOUBLE NOT NULL,
    declared_until DOUBLE,
    last_run_at DOUBLE,
    last_job_id BIGINT,
    job LONGTEXT NOT NULL,
    PRIMARY KEY (name)
) {table_options};

CREATE TABLE IF NOT EXISTS queuety_schema (
    version INTEGER NOT NULL,
    PRIMARY KEY (version)
) {table_options};

CREATE TABLE IF NOT EXISTS queuety_unique_keys (
    digest VARCHAR(191) NOT NULL,
    job_id BIGINT NOT NULL,
    PRIMARY KEY (digest)
) {table_options};
CREATE INDEX queuety_unique_keys_job ON queuety_unique_keys (job_id);

CREATE TABLE IF NOT EXISTS queuety_workers (
    id BIGINT NOT NULL,
    host VARCHAR(255) NOT NULL,
    pid INTEGER NOT NULL,
    queues LONGTEXT NOT NULL,
    processes INTEGER NOT NULL,
    concurrency INTEGER NOT NULL,
    started_at DOUBLE NOT NULL,
    seen_at DOUBLE NOT NULL,
    expires_at DOUBLE NOT NULL,
    PRIMARY KEY (id)
) {table_options};

CREATE TABLE IF NOT EXISTS queuety_workflow_events (
    id BIGINT NOT NULL AUTO_INCREMENT,
    run_id BIGINT NOT NULL,
    at DOUBLE NOT NULL,
    type VARCHAR(191) NOT NULL,
    step VARCHAR(191),
    job_id BIGINT,
    detail LONGTEXT,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_workflow_events_run ON queuety_workflow_events (run_id, id);

CREATE TABLE IF NOT EXISTS queuety_workflow_keys (
    digest VARCHAR(191) NOT NULL,
    run_id BIGINT NOT NULL,
    PRIMARY KEY (digest)
) {table_options};

CREATE TABLE IF NOT EXISTS queuety_workflow_outputs (
    id BIGINT NOT NULL AUTO_INCREMENT,
    run_id BIGINT NOT NULL,
    entries LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_workflow_outputs_run ON queuety_workflow_outputs (run_id);

CREATE TABLE IF NOT EXISTS queuety_workflow_runs (
    id BIGINT NOT NULL AUTO_INCREMENT,
    name VARCHAR(191) NOT NULL,
    status VARCHAR(191) NOT NULL,
    parent_id BIGINT,
    root_id BIGINT,
    key_digest VARCHAR(191),
    created_at DOUBLE NOT NULL,
    finished_at DOUBLE,
    settled_at DOUBLE,
    due_at DOUBLE,
    state_bytes INTEGER NOT NULL,
    progress LONGTEXT NOT NULL,
    plan LONGTEXT NOT NULL,
    state LONGTEXT,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_workflow_runs_due ON queuety_workflow_runs (due_at);
CREATE INDEX queuety_workflow_runs_parent ON queuety_workflow_runs (parent_id, id);
CREATE INDEX queuety_workflow_runs_settled ON queuety_workflow_runs (settled_at);
CREATE INDEX queuety_workflow_runs_status ON queuety_workflow_runs (status, id);

CREATE TABLE IF NOT EXISTS queuety_workflow_signals (
    id BIGINT NOT NULL AUTO_INCREMENT,
    run_id BIGINT NOT NULL,
    name VARCHAR(191) NOT NULL,
    unheard SMALLINT,
    data LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_workflow_signals_run ON queuety_workflow_signals (run_id, name, id);
CREATE INDEX queuety_workflow_signals_unheard ON queuety_workflow_signals (unheard);

CREATE TABLE IF NOT EXISTS queuety_workflow_states (
    run_id BIGINT NOT NULL,
    state LONGTEXT NOT NULL,
    PRIMARY KEY (run_id)
) {table_options};

CREATE TABLE IF NOT EXISTS queuety_workflow_undos (
    id BIGINT NOT NULL AUTO_INCREMENT,
    run_id BIGINT NOT NULL,
    step_number INTEGER NOT NULL,
    output LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) {table_options};
CREATE INDEX queuety_workflow_undos_run ON queuety_workflow_undos (run_id, id);
INSERT INTO queuety_schema (version) VALUES (1);
