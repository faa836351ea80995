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
CREATE TABLE IF NOT EXISTS queuety_migrations (
	name VARCHAR(191) NOT NULL,
	phase VARCHAR(191) NOT NULL,
	PRIMARY KEY (name, phase)
);
ALTER TABLE queuety_workers ADD COLUMN release VARCHAR(191);
INSERT INTO queuety_migrations (name, phase) VALUES ('v002_worker_release', 'tables') ON CONFLICT DO NOTHING;
ALTER TABLE queuety_workers ADD COLUMN overdue_at DOUBLE PRECISION;
INSERT INTO queuety_migrations (name, phase) VALUES ('v003_overdue_workers', 'tables') ON CONFLICT DO NOTHING;
ALTER TABLE queuety_schedules ADD COLUMN paused_at DOUBLE PRECISION;
INSERT INTO queuety_migrations (name, phase) VALUES ('v004_schedule_pauses', 'tables') ON CONFLICT DO NOTHING;
ALTER TABLE queuety_batches ADD COLUMN options TEXT;
CREATE TABLE IF NOT EXISTS queuety_batch_additions (
	id BIGSERIAL NOT NULL,
	batch_id BIGINT NOT NULL,
	members INTEGER NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_batch_additions_batch ON queuety_batch_additions (batch_id);
INSERT INTO queuety_migrations (name, phase) VALUES ('v005_batch_additions', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_workflow_histories (
	id BIGSERIAL NOT NULL,
	run_id BIGINT NOT NULL,
	upto INTEGER NOT NULL,
	entries TEXT NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_histories_run ON queuety_workflow_histories (run_id, upto);
INSERT INTO queuety_migrations (name, phase) VALUES ('v006_workflow_histories', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_job_tags (
	tag VARCHAR(255) NOT NULL,
	job_id BIGINT NOT NULL,
	PRIMARY KEY (tag, job_id)
);
INSERT INTO queuety_migrations (name, phase) VALUES ('v007_tags', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_turns (
	queue VARCHAR(191) NOT NULL,
	cursors TEXT NOT NULL,
	PRIMARY KEY (queue)
);
ALTER TABLE queuety_gates ADD COLUMN turns TEXT;
ALTER TABLE queuety_workers ADD COLUMN queue_order VARCHAR(191);
INSERT INTO queuety_migrations (name, phase) VALUES ('v008_fairness', 'tables') ON CONFLICT DO NOTHING;
CREATE INDEX IF NOT EXISTS queuety_jobs_held_lanes ON queuety_jobs (held_by, queue, sort_key, id) WHERE held_by IS NOT NULL;
INSERT INTO queuety_migrations (name, phase) VALUES ('v008_fairness', 'indexes') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_sequence_members (
	job_id BIGINT NOT NULL,
	sequence_key VARCHAR(255) NOT NULL,
	place BIGINT NOT NULL,
	rejoined BIGINT NOT NULL,
	PRIMARY KEY (job_id)
);
CREATE INDEX IF NOT EXISTS queuety_sequence_members_order ON queuety_sequence_members (sequence_key, place, rejoined, job_id);
CREATE TABLE IF NOT EXISTS queuety_sequence_heads (
	sequence_key VARCHAR(255) NOT NULL,
	job_id BIGINT NOT NULL,
	PRIMARY KEY (sequence_key)
);
INSERT INTO queuety_migrations (name, phase) VALUES ('v009_sequences', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_expiry_timers (
	job_id BIGINT NOT NULL,
	due_at DOUBLE PRECISION NOT NULL,
	PRIMARY KEY (job_id)
);
CREATE INDEX IF NOT EXISTS queuety_expiry_timers_due ON queuety_expiry_timers (due_at);
INSERT INTO queuety_migrations (name, phase) VALUES ('v010_expiry', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_purge_timers (
	job_id BIGINT NOT NULL,
	due_at DOUBLE PRECISION NOT NULL,
	PRIMARY KEY (job_id)
);
CREATE INDEX IF NOT EXISTS queuety_purge_timers_due ON queuety_purge_timers (due_at);
INSERT INTO queuety_migrations (name, phase) VALUES ('v011_purge_timers', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_workflow_signal_keys (
	digest VARCHAR(191) NOT NULL,
	run_id BIGINT NOT NULL,
	token BIGINT NOT NULL,
	PRIMARY KEY (digest)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_signal_keys_run ON queuety_workflow_signal_keys (run_id);
INSERT INTO queuety_migrations (name, phase) VALUES ('v012_signal_keys', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_streams (
	stream BIGINT NOT NULL,
	last_id BIGINT NOT NULL,
	ownerless SMALLINT,
	PRIMARY KEY (stream)
);
CREATE INDEX IF NOT EXISTS queuety_streams_ownerless ON queuety_streams (ownerless) WHERE ownerless IS NOT NULL;
CREATE TABLE IF NOT EXISTS queuety_stream_pages (
	stream BIGINT NOT NULL,
	last_id BIGINT NOT NULL,
	job_id BIGINT NOT NULL,
	claim BIGINT NOT NULL,
	attempt INTEGER NOT NULL,
	upto BIGINT NOT NULL,
	step VARCHAR(191),
	entries TEXT NOT NULL,
	PRIMARY KEY (stream, last_id)
);
CREATE INDEX IF NOT EXISTS queuety_stream_pages_job ON queuety_stream_pages (job_id, last_id);
INSERT INTO queuety_migrations (name, phase) VALUES ('v013_streams', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_workflow_tags (
	id BIGSERIAL NOT NULL,
	run_id BIGINT NOT NULL,
	tag VARCHAR(255) NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_tags_run ON queuety_workflow_tags (run_id);
CREATE INDEX IF NOT EXISTS queuety_workflow_tags_tag ON queuety_workflow_tags (tag, run_id);
INSERT INTO queuety_migrations (name, phase) VALUES ('v014_workflow_tags', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_lost_workers (
	id BIGINT NOT NULL,
	host VARCHAR(255) NOT NULL,
	pid INTEGER NOT NULL,
	seen_at DOUBLE PRECISION NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE IF NOT EXISTS queuety_form_receipts (
	digest VARCHAR(191) NOT NULL,
	sender BIGINT NOT NULL,
	sent_at DOUBLE PRECISION NOT NULL,
	outcome TEXT,
	PRIMARY KEY (digest)
);
INSERT INTO queuety_migrations (name, phase) VALUES ('v015_dashboard', 'tables') ON CONFLICT DO NOTHING;
INSERT INTO queuety_batch_additions VALUES (2, 1, 1);
SELECT setval(pg_get_serial_sequence('queuety_batch_additions', 'id'), 2);
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1796645404.2117758, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the batch\"}","default",2,3,null,0,null,[],null,null,null,null,[]]]}', '{"priority":2}');
SELECT setval(pg_get_serial_sequence('queuety_batches', 'id'), 1);
INSERT INTO queuety_controls VALUES ('hold', 'api', 1799237401926);
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_errors VALUES (1, 1, 1, 1796645401.6994338, 'WorkerLost', NULL, 'its worker, process 26080 on worker.example, fell silent for longer than stale_timeout', '');
INSERT INTO queuety_errors VALUES (2, 5, 1, 1796645402.817278, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 46, in handle
    return super().handle()
           ^^^^^^^^^^^^^^^^
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 7, 1, 1796645402.85297, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (4, 23, 1, 1796645403.1492388, 'ZeroDivisionError', NULL, 'division by zero', 'Traceback (most recent call last):
  File "jobs.py", line 117, in invert
    return 1 / number
           ~~^~~~~~~~
ZeroDivisionError: division by zero
');
INSERT INTO queuety_errors VALUES (5, 25, 1, 1796645403.218767, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (6, 56, 1, 1796645404.0998218, 'ValueError', NULL, 'refused', 'Traceback (most recent call last):
  File "jobs.py", line 79, in refuse
    raise ValueError("refused")
ValueError: refused
');
SELECT setval(pg_get_serial_sequence('queuety_errors', 'id'), 6);
INSERT INTO queuety_expiry_timers VALUES (10, 1796652601.884852);
INSERT INTO queuety_expiry_timers VALUES (11, 1799237401.9111009);
INSERT INTO queuety_form_receipts VALUES ('a form', 1, 1796645404.3949218, '["/jobs","Cancelled 1 job.","good"]');
INSERT INTO queuety_gates VALUES ('window/1:api', 0, 9, NULL, 1796645412.887369, NULL);
INSERT INTO queuety_gates VALUES ('window/86400:shared', 2, 2, NULL, 1796731802.6595259, '{"default":[{"2":[0,2.9111716937361,1]},[]]}');
INSERT INTO queuety_gates VALUES ('~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', 0, NULL, NULL, 1796645432.9250638, NULL);
INSERT INTO queuety_gates VALUES ('~party:e836a2f1f9e452d630292689a59cc9f2', 0, NULL, 12, 1796645432.887369, NULL);
INSERT INTO queuety_job_tags VALUES ('request=it''s \ zażółć 🐘', 2);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 19);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 24);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 26);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 28);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 29);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 30);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 31);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 32);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 33);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 34);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 35);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 36);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 37);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 38);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 39);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 40);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 41);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 42);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 43);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 44);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 45);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 46);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 47);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 48);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 49);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 50);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 51);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 52);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 53);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 54);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 55);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 56);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 57);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 2);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 58);
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1796645402.5465608, 2, 'tests.proof.version_15.jobs.Say', 2, 3, 0, 30, 1796644801.526744, 1796645401.6994338, 1796645402.5156968, 1796645402.5465608, NULL, 4019592131960612, NULL, NULL, NULL, NULL, NULL, NULL, '"its worker was lost"', '{"text":"its worker was lost"}');
INSERT INTO queuety_jobs VALUES (2, 1, 'default', 1796731801.747022, 2, 'invoice', 0, 3, 0, 132, 1796645401.747022, 1796731801.747022, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"tags":{"tenant":7,"request":"it''s \\ zażółć 🐘"}}', NULL, NULL, NULL, '{"tenant":7,"due":"2027-01-31","amounts":[{"$type":"Decimal","value":"1.10"},{"$type":"Decimal","value":"2"}],"notes":{"by":"post"}}');
INSERT INTO queuety_jobs VALUES (3, 1, 'default', 1796731801.8043299, 2, 'charge', 0, 3, 0, 218, 1796645401.8043299, 1796731801.8043299, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"unique_key":"2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a","encrypted":true}', NULL, NULL, NULL, '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNDJJVhof4_FihOg4hd8Sgrx1vCd4EktyXlOA98EiJLC3rYQTypv5CwEBcFppT8udnxy6_VbDvhe2g2SkEpRft7KmxrWHdLGt1qZedUgSn0p8EtUHRcfjtc_wzbnUc-bawVDG","cipher":"fernet"}}');
INSERT INTO queuety_jobs VALUES (4, 5, 'default', 1796645402.71062, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 29, 1796645401.8157098, 1796645401.8157098, 1796645402.6948078, 1796645402.71062, NULL, 4019592131960612, NULL, NULL, NULL, '{"keep_for":7200.0}', NULL, NULL, '"kept for two hours"', '{"text":"kept for two hours"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1796731802.817278, 2, 'tests.proof.version_15.jobs.Emit', 1, 3, 0, 19, 1796645401.824374, 1796731802.817278, 1796645402.776296, NULL, NULL, 4019592131960612, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0}}', NULL, NULL, NULL, '{"text":"emitting"}');
INSERT INTO queuety_jobs VALUES (6, 1, 'default', 1796731801.8392558, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645401.8285298, 1796731801.8392558, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"debounce":{"keys":["debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616"],"wait":86400.0,"most":172800.0,"since":1796645401.8285298}}', NULL, NULL, NULL, '{"text":"debounced"}');
INSERT INTO queuety_jobs VALUES (7, 8, 'default', 1796645402.85297, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 21, 1796645401.8596299, 1796645401.8596299, 1796645402.8387399, 1796645402.85297, NULL, 4019592131960612, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 1"}');
INSERT INTO queuety_jobs VALUES (8, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645401.8783529, 1796645401.8783529, NULL, NULL, NULL, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 2"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645401.8783529, 1796645401.8783529, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 3"}');
INSERT INTO queuety_jobs VALUES (10, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645401.884852, 1796645401.884852, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"expires_after":7200.0}', NULL, NULL, NULL, '{"text":"expires"}');
INSERT INTO queuety_jobs VALUES (11, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645401.9111009, 1796645401.9111009, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"expires_after":2592000.0}', NULL, NULL, NULL, '{"text":"expires later"}');
INSERT INTO queuety_jobs VALUES (12, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645401.937265, 1796645401.937265, NULL, NULL, NULL, NULL, 'window/1:api', NULL, NULL, '{"rate_limits":[[9,1.0,"api"],[99,86400.0,null]],"concurrency_limits":[["a",1],["b",2]]}', NULL, NULL, NULL, '{"text":"on hold"}');
INSERT INTO queuety_jobs VALUES (13, 5, 'default', 1796645402.6542327, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645401.94713, 1796645401.94713, 1796645402.6424918, 1796645402.6542327, NULL, 4019592131960612, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, '"limited x"', '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (14, 3, 'default', 2.4992459133894, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645401.954717, 1796645401.954717, NULL, NULL, NULL, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, NULL, '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1796645402.679246, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645401.9579318, 1796645401.9579318, 1796645402.6706328, 1796645402.679246, NULL, 4019592131960612, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, '"limited y"', '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (16, 3, 'default', 2.9111716937361, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645401.9628518, 1796645401.9628518, NULL, NULL, NULL, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, NULL, '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (17, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645401.969946, 1796645401.969946, NULL, NULL, NULL, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 1"}');
INSERT INTO queuety_jobs VALUES (18, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645401.969946, 1796645401.969946, NULL, NULL, NULL, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 2"}');
INSERT INTO queuety_jobs VALUES (22, 5, 'default', 1796645403.130504, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 47, 1796645402.098455, 1796645402.098455, 1796645403.0388188, 1796645403.130504, NULL, 4019592131960612, NULL, 'workflow:4', '212156565559215:0', NULL, NULL, NULL, '0.5', '{"workflow":4,"round":212156565559215,"item":2}');
INSERT INTO queuety_jobs VALUES (23, 8, 'default', 1796645403.1492388, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 47, 1796645402.098455, 1796645402.098455, 1796645403.1416237, 1796645403.1492388, NULL, 4019592131960612, NULL, 'workflow:4', '212156565559215:1', NULL, NULL, NULL, NULL, '{"workflow":4,"round":212156565559215,"item":0}');
INSERT INTO queuety_jobs VALUES (25, 8, 'default', 1796645403.218767, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 23, 1796645403.028859, 1796645403.028859, 1796645403.199494, 1796645403.218767, NULL, 4019592131960612, NULL, 'workflow:3', 'step:0', NULL, NULL, NULL, NULL, '{"text":"step, failed"}');
INSERT INTO queuety_jobs VALUES (26, 5, 'default', 1796645403.2668757, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.1854188, 1796645403.1854188, 1796645403.234752, 1796645403.2668757, NULL, 4019592131960612, NULL, 'workflow:5', 'step:0', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (29, 5, 'default', 1796645403.3663948, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.3189938, 1796645403.3189938, 1796645403.345265, 1796645403.3663948, NULL, 4019592131960612, NULL, 'workflow:5', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (31, 5, 'default', 1796645403.4973469, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.421866, 1796645403.421866, 1796645403.4590828, 1796645403.4973469, NULL, 4019592131960612, NULL, 'workflow:5', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (34, 5, 'default', 1796645403.628249, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.6096148, 1796645403.628249, NULL, 4019592131960612, NULL, 'workflow:1', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (35, 5, 'default', 1796645403.664178, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.6379108, 1796645403.664178, NULL, 4019592131960612, NULL, 'workflow:1', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (36, 5, 'default', 1796645403.6806018, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.6710207, 1796645403.6806018, NULL, 4019592131960612, NULL, 'workflow:1', 'step:3', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (37, 5, 'default', 1796645403.7048619, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.6895428, 1796645403.7048619, NULL, 4019592131960612, NULL, 'workflow:1', 'step:4', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (38, 5, 'default', 1796645403.7298079, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.716981, 1796645403.7298079, NULL, 4019592131960612, NULL, 'workflow:1', 'step:5', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (39, 5, 'default', 1796645403.7614238, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.735108, 1796645403.7614238, NULL, 4019592131960612, NULL, 'workflow:1', 'step:6', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (40, 5, 'default', 1796645403.7973847, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.774675, 1796645403.7973847, NULL, 4019592131960612, NULL, 'workflow:1', 'step:7', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (41, 5, 'default', 1796645403.8148158, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.807133, 1796645403.8148158, NULL, 4019592131960612, NULL, 'workflow:1', 'step:8', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (42, 5, 'default', 1796645403.8345878, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.8233368, 1796645403.8345878, NULL, 4019592131960612, NULL, 'workflow:1', 'step:9', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (43, 5, 'default', 1796645403.8631728, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.8408167, 1796645403.8631728, NULL, 4019592131960612, NULL, 'workflow:1', 'step:10', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (44, 5, 'default', 1796645403.8753579, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.869227, 1796645403.8753579, NULL, 4019592131960612, NULL, 'workflow:1', 'step:11', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (45, 5, 'default', 1796645403.889392, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.877281, 1796645403.889392, NULL, 4019592131960612, NULL, 'workflow:1', 'step:12', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (46, 5, 'default', 1796645403.9015949, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.892669, 1796645403.9015949, NULL, 4019592131960612, NULL, 'workflow:1', 'step:13', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (47, 5, 'default', 1796645403.9192958, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.9079847, 1796645403.9192958, NULL, 4019592131960612, NULL, 'workflow:1', 'step:14', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (48, 5, 'default', 1796645403.9379678, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.9270167, 1796645403.9379678, NULL, 4019592131960612, NULL, 'workflow:1', 'step:15', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (49, 5, 'default', 1796645403.9575338, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.946138, 1796645403.9575338, NULL, 4019592131960612, NULL, 'workflow:1', 'step:16', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (50, 5, 'default', 1796645403.9747999, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.9632878, 1796645403.9747999, NULL, 4019592131960612, NULL, 'workflow:1', 'step:17', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (51, 5, 'default', 1796645403.9914548, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.9810858, 1796645403.9914548, NULL, 4019592131960612, NULL, 'workflow:1', 'step:18', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (52, 5, 'default', 1796645404.0122628, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645403.9996748, 1796645404.0122628, NULL, 4019592131960612, NULL, 'workflow:1', 'step:19', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (53, 5, 'default', 1796645404.0310338, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645403.580581, 1796645403.580581, 1796645404.0165668, 1796645404.0310338, NULL, 4019592131960612, NULL, 'workflow:1', 'step:20', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (56, 8, 'default', 1796645404.0998218, 2, 'call:tests.proof.version_15.jobs.refuse', 1, 1, 0, 2, 1796645404.072672, 1796645404.072672, 1796645404.0875897, 1796645404.0998218, NULL, 4019592131960612, NULL, 'workflow:1', 'caught', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (59, 5, 'default', 1796645404.2957258, 1, 'tests.proof.version_15.jobs.AddMember', 1, 3, 0, 25, 1796645404.2117758, 1796645404.2117758, 1796645404.2567677, 1796645404.2957258, NULL, 3945314686604913, NULL, 'batch:1', NULL, NULL, NULL, NULL, '"member, adding"', '{"text":"member, adding"}');
INSERT INTO queuety_jobs VALUES (60, 1, 'default', 1796731804.274407, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645404.274407, 1796731804.274407, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, added"}');
INSERT INTO queuety_jobs VALUES (61, 0, 'default', 1.0, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 34, 1796645404.3575308, 1796645404.3575308, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, not yet counted"}');
INSERT INTO queuety_jobs VALUES (62, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645404.3593438, 1796645404.3593438, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 0"}');
INSERT INTO queuety_jobs VALUES (63, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645404.3612578, 1796645404.3612578, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 1"}');
INSERT INTO queuety_jobs VALUES (64, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645404.3639169, 1796645404.3639169, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 2"}');
INSERT INTO queuety_jobs VALUES (65, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645404.368553, 1796645404.368553, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 3"}');
INSERT INTO queuety_jobs VALUES (66, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645404.3721628, 1796645404.3721628, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 0"}');
INSERT INTO queuety_jobs VALUES (67, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645404.3739598, 1796645404.3739598, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 1"}');
INSERT INTO queuety_jobs VALUES (68, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645404.3756328, 1796645404.3756328, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 2"}');
INSERT INTO queuety_jobs VALUES (69, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645404.378095, 1796645404.378095, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 3"}');
SELECT setval(pg_get_serial_sequence('queuety_jobs', 'id'), 69);
INSERT INTO queuety_lost_workers VALUES (2, 'worker.example', 26080, 1796644801.628054);
INSERT INTO queuety_permits VALUES (1, 'window/86400:shared', NULL, 1, 86400.0, 1796731802.6595259);
INSERT INTO queuety_permits VALUES (2, 'window/86400:shared', NULL, 1, 86400.0, 1796731802.6816068);
SELECT setval(pg_get_serial_sequence('queuety_permits', 'id'), 2);
INSERT INTO queuety_purge_timers VALUES (4, 1796652602.71062);
INSERT INTO queuety_rollups VALUES (29944090, 195111169729820959, 'default', 'tests.proof.version_15.jobs.Say', 0, 1, 0.005160093307495117, 0.005160093307495117, 0.0, '{"-60":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'durable:booking', 1, 0, 0.0005131929999606655, 0.0005131929999606655, 0.9200680255889893, '{"-87":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'tests.proof.version_15.jobs.Say', 4, 0, 0.0004234489999817015, 0.00011378899989722413, 2.9912519454956055, '{"-107":1,"-105":1,"-104":2}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'durable:stumble', 2, 0, 0.0016109259997847403, 0.0009989459999815153, 0.9975917339324951, '{"-85":1,"-79":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'tests.proof.version_15.jobs.Emit', 0, 1, 0.0004681860000346205, 0.0004681860000346205, 0.9511258602142334, '{"-88":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'tests.proof.version_15.jobs.FailOnce', 0, 2, 0.0004873340001267934, 0.0003879769999457494, 1.124701976776123, '{"-90":1,"-106":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'step:tests.proof.version_15.jobs.invert', 1, 1, 0.009910348999937924, 0.009787966999965647, 1.9798226356506348, '{"-53":1,"-103":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'durable:report', 6, 0, 0.006973147000280733, 0.0022557040001629503, 1.4438955783843994, '{"-70":2,"-83":1,"-78":1,"-94":1,"-91":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'call:tests.proof.version_15.jobs.square', 23, 0, 0.018752289000076416, 0.008181244999832415, 5.112995862960815, '{"-92":1,"-101":4,"-55":1,"-78":1,"-100":3,"-98":1,"-77":1,"-102":4,"-63":1,"-103":1,"-85":1,"-89":1,"-96":1,"-94":1,"-104":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'call:tests.proof.version_15.jobs.refuse', 0, 1, 9.107599998969818e-05, 9.107599998969818e-05, 0.014313936233520508, '{"-107":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1612143336302304499, 'default', 'durable:squares', 4, 0, 0.0020168989999547193, 0.001046685999881447, 0.28564929962158203, '{"-79":1,"-90":2,"-99":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2643734218094712402, 'default', 'tests.proof.version_15.jobs.AddMember', 1, 0, 0.028006923000020834, 0.028006923000020834, 0.04063606262207031, '{"-41":1}');
INSERT INTO queuety_schedules VALUES ('paused', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow"}', 1796645404.3813248, NULL, NULL, NULL, '["tests.proof.version_15.jobs.Say","{\"text\":\"scheduled\"}","default",1,3,"{\"expires_after\":86400.0,\"tags\":{\"tenant\":9}}",0,null,[],null,null,null,null,[]]', 1796645404.3881109);
INSERT INTO queuety_schedules VALUES ('starts a run', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow","starts_run":true}', 1796645404.3915257, NULL, NULL, NULL, '["workflow:squares","{\"state\":{\"count\":0},\"plan\":{\"name\":\"squares\",\"steps\":[{\"kind\":\"durable\",\"work\":[[[\"durable:squares\",\"{}\",\"default\",1,10,null,0,null,[],null,null,null,null,[]],0]]}],\"version\":1}}","default",1,3,null,0,null,[],null,null,null,null,[]]', NULL);
INSERT INTO queuety_sequence_heads VALUES ('9af211329b2fc82e5efe906062c73008', 7);
INSERT INTO queuety_sequence_members VALUES (7, '9af211329b2fc82e5efe906062c73008', 7, 0);
INSERT INTO queuety_sequence_members VALUES (8, '9af211329b2fc82e5efe906062c73008', 8, 0);
INSERT INTO queuety_sequence_members VALUES (9, '9af211329b2fc82e5efe906062c73008', 9, 0);
INSERT INTO queuety_stream_pages VALUES (-5, 2, 29, 56873600840123846, 1, 1, 'square', '1');
INSERT INTO queuety_stream_pages VALUES (-5, 3, 31, 276950660468710311, 1, 1, 'square', '2');
INSERT INTO queuety_stream_pages VALUES (-5, 1, 26, 4255562971708205897, 1, 1, 'square', '0');
INSERT INTO queuety_stream_pages VALUES (-1, 3, 36, 326639282503249446, 1, 1, 'square', '102');
INSERT INTO queuety_stream_pages VALUES (-1, 4, 37, 2311664157464027893, 1, 1, 'square', '103');
INSERT INTO queuety_stream_pages VALUES (-1, 5, 38, 459381973114776395, 1, 1, 'square', '104');
INSERT INTO queuety_stream_pages VALUES (-1, 6, 39, 968619573157404163, 1, 1, 'square', '105');
INSERT INTO queuety_stream_pages VALUES (-1, 7, 40, 1290200372257807304, 1, 1, 'square', '106');
INSERT INTO queuety_stream_pages VALUES (-1, 8, 41, 1009864018679744079, 1, 1, 'square', '107');
INSERT INTO queuety_stream_pages VALUES (-1, 9, 42, 1828852445161628422, 1, 1, 'square', '108');
INSERT INTO queuety_stream_pages VALUES (-1, 10, 43, 2817885900698619862, 1, 1, 'square', '109');
INSERT INTO queuety_stream_pages VALUES (-1, 11, 44, 3919704514823613022, 1, 1, 'square', '110');
INSERT INTO queuety_stream_pages VALUES (-1, 12, 45, 2848300854399462074, 1, 1, 'square', '111');
INSERT INTO queuety_stream_pages VALUES (-1, 13, 46, 1636584968380696853, 1, 1, 'square', '112');
INSERT INTO queuety_stream_pages VALUES (-1, 14, 47, 3252319931001391034, 1, 1, 'square', '113');
INSERT INTO queuety_stream_pages VALUES (-1, 15, 48, 1525090119073506910, 1, 1, 'square', '114');
INSERT INTO queuety_stream_pages VALUES (-1, 16, 49, 4496298791113870756, 1, 1, 'square', '115');
INSERT INTO queuety_stream_pages VALUES (-1, 17, 50, 4108022639239303213, 1, 1, 'square', '116');
INSERT INTO queuety_stream_pages VALUES (-1, 18, 51, 1491733000846767283, 1, 1, 'square', '117');
INSERT INTO queuety_stream_pages VALUES (-1, 19, 52, 1509864560572061247, 1, 1, 'square', '118');
INSERT INTO queuety_stream_pages VALUES (-1, 20, 53, 120090359461664915, 1, 1, 'square', '119');
INSERT INTO queuety_stream_pages VALUES (-1, 1, 34, 945943935047945758, 1, 1, 'square', '100');
INSERT INTO queuety_stream_pages VALUES (-1, 2, 35, 4217896848215349578, 1, 1, 'square', '101');
INSERT INTO queuety_stream_pages VALUES (5, 1, 5, 2539081165206955009, 1, 1, NULL, '{"attempt":1}');
INSERT INTO queuety_streams VALUES (-5, 3, NULL);
INSERT INTO queuety_streams VALUES (-1, 20, NULL);
INSERT INTO queuety_streams VALUES (5, 1, NULL);
INSERT INTO queuety_turns VALUES ('default', '{"2":[2,2.0,1]}');
INSERT INTO queuety_unique_keys VALUES ('2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a', 3);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616', 6);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616/claim', 6);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1796645401.995467, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1796645402.0688798, 'signal_received', NULL, NULL, 'draft
"first"');
INSERT INTO queuety_workflow_events VALUES (3, 2, 1796645402.074761, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 3, 1796645402.090674, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (5, 4, 1796645402.098455, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 4, 1796645402.098455, 'step_started', 'invert', NULL, 'waits for 2');
INSERT INTO queuety_workflow_events VALUES (7, 5, 1796645402.969225, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (8, 1, 1796645402.969225, 'step_started', 'squares', NULL, 'run 5');
INSERT INTO queuety_workflow_events VALUES (9, 2, 1796645403.012271, 'step_started', 'sleep', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (10, 3, 1796645403.028859, 'step_started', 'FailOnce', 25, NULL);
INSERT INTO queuety_workflow_events VALUES (11, 4, 1796645403.1492388, 'item_failed', 'invert', 23, 'item 1: ZeroDivisionError: division by zero');
INSERT INTO queuety_workflow_events VALUES (12, 4, 1796645403.1492388, 'step_completed', 'invert', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (13, 4, 1796645403.1492388, 'step_started', 'approve', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (14, 5, 1796645403.1854188, 'step_started', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (15, 3, 1796645403.218767, 'step_failed', 'FailOnce', 25, 'RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (16, 5, 1796645403.2668757, 'step_completed', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (17, 3, 1796645403.3013759, 'failed', 'FailOnce', 25, 'step ''FailOnce'': RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (18, 5, 1796645403.3189938, 'step_started', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (19, 5, 1796645403.3663948, 'step_completed', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (20, 5, 1796645403.421866, 'step_started', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (21, 5, 1796645403.4973469, 'step_completed', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (22, 5, 1796645403.5332289, 'completed', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (23, 1, 1796645403.5332289, 'step_completed', 'squares', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (24, 1, 1796645403.580581, 'step_started', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (25, 1, 1796645403.580581, 'step_started', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (26, 1, 1796645403.580581, 'step_started', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (27, 1, 1796645403.580581, 'step_started', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (28, 1, 1796645403.580581, 'step_started', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (29, 1, 1796645403.580581, 'step_started', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (30, 1, 1796645403.580581, 'step_started', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (31, 1, 1796645403.580581, 'step_started', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (32, 1, 1796645403.580581, 'step_started', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (33, 1, 1796645403.580581, 'step_started', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (34, 1, 1796645403.580581, 'step_started', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (35, 1, 1796645403.580581, 'step_started', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (36, 1, 1796645403.580581, 'step_started', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (37, 1, 1796645403.580581, 'step_started', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (38, 1, 1796645403.580581, 'step_started', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (39, 1, 1796645403.580581, 'step_started', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (40, 1, 1796645403.580581, 'step_started', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (41, 1, 1796645403.580581, 'step_started', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (42, 1, 1796645403.580581, 'step_started', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (43, 1, 1796645403.580581, 'step_started', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (44, 1, 1796645403.628249, 'step_completed', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (45, 1, 1796645403.664178, 'step_completed', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (46, 1, 1796645403.6806018, 'step_completed', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (47, 1, 1796645403.7048619, 'step_completed', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (48, 1, 1796645403.7298079, 'step_completed', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (49, 1, 1796645403.7614238, 'step_completed', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (50, 1, 1796645403.7973847, 'step_completed', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (51, 1, 1796645403.8148158, 'step_completed', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (52, 1, 1796645403.8345878, 'step_completed', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (53, 1, 1796645403.8631728, 'step_completed', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (54, 1, 1796645403.8753579, 'step_completed', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (55, 1, 1796645403.889392, 'step_completed', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (56, 1, 1796645403.9015949, 'step_completed', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (57, 1, 1796645403.9192958, 'step_completed', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (58, 1, 1796645403.9379678, 'step_completed', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (59, 1, 1796645403.9575338, 'step_completed', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (60, 1, 1796645403.9747999, 'step_completed', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (61, 1, 1796645403.9914548, 'step_completed', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (62, 1, 1796645404.0122628, 'step_completed', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (63, 1, 1796645404.0310338, 'step_completed', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (64, 1, 1796645404.072672, 'step_started', 'refuse', 56, NULL);
INSERT INTO queuety_workflow_events VALUES (65, 1, 1796645404.0998218, 'step_failed', 'refuse', 56, 'ValueError: refused');
INSERT INTO queuety_workflow_events VALUES (66, 1, 1796645404.12971, 'step_started', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (67, 1, 1796645404.12971, 'step_completed', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (68, 1, 1796645404.1684527, 'step_started', 'approve, reject', NULL, NULL);
SELECT setval(pg_get_serial_sequence('queuety_workflow_events', 'id'), 68);
INSERT INTO queuety_workflow_histories VALUES (1, 1, 24, '[[0,1796645401.995467,"b1b95e5115a8ab2fdb5d287a"],[1,0,"call","squares","e25457b779c33c0a",5,false],[2,0,1796645403.5332289,5,0],[1,1,"step","tests.proof.version_15.jobs.square","120d7cdb18dcdbfd",0,false],[1,2,"step","tests.proof.version_15.jobs.square","daf4bcf00bfb2c2b",0,false],[1,3,"step","tests.proof.version_15.jobs.square","bdea5cef32db02b9",0,false],[1,4,"step","tests.proof.version_15.jobs.square","c21137336cf11294",0,false],[1,5,"step","tests.proof.version_15.jobs.square","b2cce4866a46d0cf",0,false],[1,6,"step","tests.proof.version_15.jobs.square","357064ebd8f81ac1",0,false],[1,7,"step","tests.proof.version_15.jobs.square","ea5f7c7fe106353f",0,false],[1,8,"step","tests.proof.version_15.jobs.square","a4cc47806eab82c0",0,false],[1,9,"step","tests.proof.version_15.jobs.square","e85995a640ff53c3",0,false],[1,10,"step","tests.proof.version_15.jobs.square","8d846fbaf97e6dff",0,false],[1,11,"step","tests.proof.version_15.jobs.square","eeed0034553c54ab",0,false],[1,12,"step","tests.proof.version_15.jobs.square","33b92d5ba1539658",0,false],[1,13,"step","tests.proof.version_15.jobs.square","6cda95367f356b3e",0,false],[1,14,"step","tests.proof.version_15.jobs.square","e1a585a03b5e0bf8",0,false],[1,15,"step","tests.proof.version_15.jobs.square","4145e6d0db71d06b",0,false],[1,16,"step","tests.proof.version_15.jobs.square","e0c313629380eafe",0,false],[1,17,"step","tests.proof.version_15.jobs.square","8de63394734966a4",0,false],[1,18,"step","tests.proof.version_15.jobs.square","b76a115646e80a24",0,false],[1,19,"step","tests.proof.version_15.jobs.square","8e08a199a63beb5e",0,false],[1,20,"step","tests.proof.version_15.jobs.square","3acf4748077ee659",0,false],[2,1,1796645403.628249,10000,34]]');
SELECT setval(pg_get_serial_sequence('queuety_workflow_histories', 'id'), 1);
INSERT INTO queuety_workflow_keys VALUES ('2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1);
INSERT INTO queuety_workflow_runs VALUES (1, 'report', 'waiting', NULL, NULL, '2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1796645401.995467, NULL, NULL, 1799237404.1684527, 2602, '{"phase":1,"round":{"child":5},"used":{"cost_units":25,"transitions":24,"started_workflows":1,"for_each_items":20},"durable":{"length":48,"recent":[[2,2,1796645403.664178,10201,35],[2,3,1796645403.6806018,10404,36],[2,4,1796645403.7048619,10609,37],[2,5,1796645403.7298079,10816,38],[2,6,1796645403.7614238,11025,39],[2,7,1796645403.7973847,11236,40],[2,8,1796645403.8148158,11449,41],[2,9,1796645403.8345878,11664,42],[2,10,1796645403.8631728,11881,43],[2,11,1796645403.8753579,12100,44],[2,12,1796645403.889392,12321,45],[2,13,1796645403.9015949,12544,46],[2,14,1796645403.9192958,12769,47],[2,15,1796645403.9379678,12996,48],[2,16,1796645403.9575338,13225,49],[2,17,1796645403.9747999,13456,50],[2,18,1796645403.9914548,13689,51],[2,19,1796645404.0122628,13924,52],[2,20,1796645404.0310338,14161,53],[1,21,"step","tests.proof.version_15.jobs.refuse","01e7b720ff566d53",0,false],[3,21,1796645404.0998218,"ValueError","refused",56],[1,22,"wait_for_signal","draft","",0,false],[2,22,1796645404.12971,["draft","first"],0],[1,23,"wait_for_signal","approve, reject","",0,false]],"epoch":37403972965870,"step":"approve, reject","waits":[[23,"approve, reject",["approve","reject"],1799237404.1684527]],"jobs_above":58}}', '{"name":"report","steps":[{"kind":"durable","work":[[["durable:report","{}","default",1,10,"{\"tags\":{\"tenant\":7}}",0,null,[],null,null,null,null,[]],0]],"share_budget":true}],"budgets":{"cost_units":100},"version":2,"step_options":{"max_attempts":1},"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the report\"}","default",1,3,"{\"tags\":{\"tenant\":7}}",0,null,[],null,null,null,null,[]]]},"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_runs VALUES (2, 'booking', 'waiting', NULL, NULL, NULL, 1796645402.074761, NULL, NULL, 1828181403.012271, 293, '{"phase":1,"round":{},"used":{"cost_units":0,"transitions":1,"started_workflows":0,"for_each_items":0},"durable":{"length":2,"recent":[[0,1796645402.074761,"1d4f480caae726ffc0562263"],[1,0,"sleep","","",0,false]],"epoch":22618829309632,"step":"sleep","waits":[[0,"sleep",[],1828181403.012271]],"jobs_above":20}}', '{"name":"booking","steps":[{"kind":"durable","work":[[["durable:booking","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"hooks":{"on_cancel":[["tests.proof.version_15.jobs.Say","{\"text\":\"booking cancelled\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNDJJu5e9RCrHlLc0ye37AcGm5GOp5abIg2Ul4dNTT7-ycCKbaxiOaTTHa2Jozqm1KsRoKBWRpoZhHf7eX9uJhPfDVdciT5_9fVGHQE6sNHdgwrPXJ8wVeB48nL14PwyhUTLD","cipher":"fernet"}}');
INSERT INTO queuety_workflow_runs VALUES (3, 'stumble', 'failed', NULL, NULL, NULL, 1796645402.090674, 1796645403.3013759, NULL, NULL, 195, '{"phase":2,"round":{"job_id":25},"used":{"cost_units":1,"transitions":1,"started_workflows":0,"for_each_items":0},"error":"step ''FailOnce'': RuntimeError: the first attempt fails","durable":{"length":3,"recent":[[0,1796645402.090674,"b80813d50ae4c121575b7a4a"],[1,0,"step","tests.proof.version_15.jobs.FailOnce","fd34ae941f441e5a",0,false],[3,0,1796645403.218767,"RuntimeError","the first attempt fails",25]],"epoch":267128339224602,"has_news":true,"step":"FailOnce","stopped_at":0,"failures":{"0":[2,25,0]},"jobs_above":27,"raised":["RuntimeError","the first attempt fails"]}}', '{"name":"stumble","steps":[{"kind":"durable","work":[[["durable:stumble","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1}}', '{}');
INSERT INTO queuety_workflow_runs VALUES (4, 'inverses', 'waiting', NULL, NULL, NULL, 1796645402.098455, NULL, NULL, 1796731803.1492388, 138, '{"position":1,"phase":1,"round":{"wake_at":1796731803.1492388},"used":{"cost_units":2,"for_each_items":2,"transitions":2},"completed":[0]}', '{"name":"inverses","steps":[{"kind":"for_each","name":"invert","work":[[["step:tests.proof.version_15.jobs.invert","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]],"key":"numbers","result_key":"inverses","settles":true},{"kind":"wait_for_signal","name":"approve","result_key":"signal","seconds":86400.0,"signal":"approve","any_of":["approve","reject"],"on_timeout":"late"},{"kind":"then","name":"late","work":[[["step:tests.proof.version_15.jobs.note_timeout","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]]}],"version":3,"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the inverses\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"numbers":[2,0],"inverses":[{"value":0.5,"error":null},{"value":null,"error":{"type":"ZeroDivisionError","message":"division by zero"}}]}');
INSERT INTO queuety_workflow_runs VALUES (5, 'squares', 'completed', 1, 1, NULL, 1796645402.969225, 1796645403.5332289, 1796645403.5332289, NULL, 379, '{"phase":1,"round":{},"used":{"cost_units":3,"transitions":3,"started_workflows":0,"for_each_items":0},"awaited_by":1,"durable":{"length":8,"recent":[[0,1796645402.969225,"b1cbf87f1dd03ef348ad747a"],[1,0,"step","tests.proof.version_15.jobs.square","30b230278f74b3b1",0,false],[2,0,1796645403.2668757,0,26],[1,1,"step","tests.proof.version_15.jobs.square","adba8d0837ba8f4c",0,false],[2,1,1796645403.3663948,1,29],[1,2,"step","tests.proof.version_15.jobs.square","47864e503672f7f1",0,false],[2,2,1796645403.4973469,4,31],[7,5]],"epoch":193280460714994,"jobs_above":32,"is_over":true}}', '{"name":"squares","steps":[{"kind":"durable","work":[[["durable:squares","{}","default",1,10,"{\"tags\":{\"tenant\":7}}",0.0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1},"spends_from_parent":true,"tags":{"tenant":7}}', '{"count":3}');
SELECT setval(pg_get_serial_sequence('queuety_workflow_runs', 'id'), 5);
INSERT INTO queuety_workflow_signal_keys VALUES ('88d659a437c886adc85b6077e06ffcf0020c5ee6f2df1a58b374838fb5338d77', 1, 782624737486290054);
INSERT INTO queuety_workflow_tags VALUES (1, 1, 'tenant=7');
INSERT INTO queuety_workflow_tags VALUES (2, 5, 'tenant=7');
SELECT setval(pg_get_serial_sequence('queuety_workflow_tags', 'id'), 2);
