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
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1796645400.3823266, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the batch\"}","default",2,3,null,0,null,[],null,null,null,null,[]]]}', '{"priority":2}');
SELECT setval(pg_get_serial_sequence('queuety_batches', 'id'), 1);
INSERT INTO queuety_controls VALUES ('hold', 'api', 1799237400119);
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_errors VALUES (1, 1, 1, 1796645400.0993617, 'WorkerLost', NULL, 'its worker, process 13714 on worker.example, fell silent for longer than stale_timeout', '');
INSERT INTO queuety_errors VALUES (2, 5, 1, 1796645400.2148185, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 46, in handle
    return super().handle()
           ^^^^^^^^^^^^^^^^
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 7, 1, 1796645400.2192917, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (4, 23, 1, 1796645400.2558725, 'ZeroDivisionError', NULL, 'division by zero', 'Traceback (most recent call last):
  File "jobs.py", line 117, in invert
    return 1 / number
           ~~^~~~~~~~
ZeroDivisionError: division by zero
');
INSERT INTO queuety_errors VALUES (5, 25, 1, 1796645400.2656336, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (6, 56, 1, 1796645400.3644876, 'ValueError', NULL, 'refused', 'Traceback (most recent call last):
  File "jobs.py", line 79, in refuse
    raise ValueError("refused")
ValueError: refused
');
SELECT setval(pg_get_serial_sequence('queuety_errors', 'id'), 6);
INSERT INTO queuety_expiry_timers VALUES (10, 1796652600.1167936);
INSERT INTO queuety_expiry_timers VALUES (11, 1799237400.1180427);
INSERT INTO queuety_form_receipts VALUES ('a form', 1, 1796645400.4135466, '["/jobs","Cancelled 1 job.","good"]');
INSERT INTO queuety_gates VALUES ('window/1:api', 0, 9, NULL, 1796645410.2235017, NULL);
INSERT INTO queuety_gates VALUES ('window/86400:shared', 2, 2, NULL, 1796731800.1955607, '{"default":[{"2":[0,2.9111716937361,1]},[]]}');
INSERT INTO queuety_gates VALUES ('~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', 0, NULL, NULL, 1796645430.2278955, NULL);
INSERT INTO queuety_gates VALUES ('~party:e836a2f1f9e452d630292689a59cc9f2', 0, NULL, 12, 1796645430.2235017, NULL);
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
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1796645400.1834097, 2, 'tests.proof.version_15.jobs.Say', 2, 3, 0, 30, 1796644800.0820117, 1796645400.0993617, 1796645400.1812575, 1796645400.1834097, NULL, 3480702753475350, NULL, NULL, NULL, NULL, NULL, NULL, '"its worker was lost"', '{"text":"its worker was lost"}');
INSERT INTO queuety_jobs VALUES (2, 1, 'default', 1796731800.1045616, 2, 'invoice', 0, 3, 0, 132, 1796645400.1045616, 1796731800.1045616, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"tags":{"tenant":7,"request":"it''s \\ zażółć 🐘"}}', NULL, NULL, NULL, '{"tenant":7,"due":"2027-01-31","amounts":[{"$type":"Decimal","value":"1.10"},{"$type":"Decimal","value":"2"}],"notes":{"by":"post"}}');
INSERT INTO queuety_jobs VALUES (3, 1, 'default', 1796731800.1083605, 2, 'charge', 0, 3, 0, 218, 1796645400.1083605, 1796731800.1083605, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"unique_key":"2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a","encrypted":true}', NULL, NULL, NULL, '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNdOHow7fCOzKSYqzDfNMGyH8VZUoFumm765l0ZlWdIYouPrP4ASEq5_64cgT1WVt3C7SDJPiET5DgvccwhhgVcMIYjexkMgypnL8TDFKmRcUxD09Ynl_zxSUwFgEY98b5tMg","cipher":"fernet"}}');
INSERT INTO queuety_jobs VALUES (4, 5, 'default', 1796645400.2017965, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 29, 1796645400.1096697, 1796645400.1096697, 1796645400.2007055, 1796645400.2017965, NULL, 3480702753475350, NULL, NULL, NULL, '{"keep_for":7200.0}', NULL, NULL, '"kept for two hours"', '{"text":"kept for two hours"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1796731800.2148185, 2, 'tests.proof.version_15.jobs.Emit', 1, 3, 0, 19, 1796645400.1109595, 1796731800.2148185, 1796645400.2098095, NULL, NULL, 3480702753475350, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0}}', NULL, NULL, NULL, '{"text":"emitting"}');
INSERT INTO queuety_jobs VALUES (6, 1, 'default', 1796731800.1123617, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.1115706, 1796731800.1123617, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"debounce":{"keys":["debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616"],"wait":86400.0,"most":172800.0,"since":1796645400.1115706}}', NULL, NULL, NULL, '{"text":"debounced"}');
INSERT INTO queuety_jobs VALUES (7, 8, 'default', 1796645400.2192917, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 21, 1796645400.1141477, 1796645400.1141477, 1796645400.2172716, 1796645400.2192917, NULL, 3480702753475350, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 1"}');
INSERT INTO queuety_jobs VALUES (8, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645400.1160545, 1796645400.1160545, NULL, NULL, NULL, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 2"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645400.1160545, 1796645400.1160545, NULL, NULL, NULL, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 3"}');
INSERT INTO queuety_jobs VALUES (10, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.1167936, 1796645400.1167936, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"expires_after":7200.0}', NULL, NULL, NULL, '{"text":"expires"}');
INSERT INTO queuety_jobs VALUES (11, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645400.1180427, 1796645400.1180427, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"expires_after":2592000.0}', NULL, NULL, NULL, '{"text":"expires later"}');
INSERT INTO queuety_jobs VALUES (12, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.1202226, 1796645400.1202226, NULL, NULL, NULL, NULL, 'window/1:api', NULL, NULL, '{"rate_limits":[[9,1.0,"api"],[99,86400.0,null]],"concurrency_limits":[["a",1],["b",2]]}', NULL, NULL, NULL, '{"text":"on hold"}');
INSERT INTO queuety_jobs VALUES (13, 5, 'default', 1796645400.1951647, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645400.1208687, 1796645400.1208687, 1796645400.1938467, 1796645400.1951647, NULL, 3480702753475350, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, '"limited x"', '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (14, 3, 'default', 2.4992459133894, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.1213636, 1796645400.1213636, NULL, NULL, NULL, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, NULL, '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1796645400.1988506, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645400.1218207, 1796645400.1218207, 1796645400.1977346, 1796645400.1988506, NULL, 3480702753475350, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, '"limited y"', '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (16, 3, 'default', 2.9111716937361, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.1222327, 1796645400.1222327, NULL, NULL, NULL, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, NULL, '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (17, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645400.1229796, 1796645400.1229796, NULL, NULL, NULL, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 1"}');
INSERT INTO queuety_jobs VALUES (18, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645400.1229796, 1796645400.1229796, NULL, NULL, NULL, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 2"}');
INSERT INTO queuety_jobs VALUES (22, 5, 'default', 1796645400.2511215, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 47, 1796645400.1702397, 1796645400.1702397, 1796645400.2400346, 1796645400.2511215, NULL, 3480702753475350, NULL, 'workflow:4', '224954443199586:0', NULL, NULL, NULL, '0.5', '{"workflow":4,"round":224954443199586,"item":2}');
INSERT INTO queuety_jobs VALUES (23, 8, 'default', 1796645400.2558725, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 47, 1796645400.1702397, 1796645400.1702397, 1796645400.2545106, 1796645400.2558725, NULL, 3480702753475350, NULL, 'workflow:4', '224954443199586:1', NULL, NULL, NULL, NULL, '{"workflow":4,"round":224954443199586,"item":0}');
INSERT INTO queuety_jobs VALUES (25, 8, 'default', 1796645400.2656336, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 23, 1796645400.2387936, 1796645400.2387936, 1796645400.2636676, 1796645400.2656336, NULL, 3480702753475350, NULL, 'workflow:3', 'step:0', NULL, NULL, NULL, NULL, '{"text":"step, failed"}');
INSERT INTO queuety_jobs VALUES (26, 5, 'default', 1796645400.2708795, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2615457, 1796645400.2615457, 1796645400.2669826, 1796645400.2708795, NULL, 3480702753475350, NULL, 'workflow:5', 'step:0', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (29, 5, 'default', 1796645400.2819846, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2775276, 1796645400.2775276, 1796645400.2804716, 1796645400.2819846, NULL, 3480702753475350, NULL, 'workflow:5', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (31, 5, 'default', 1796645400.2893305, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2855606, 1796645400.2855606, 1796645400.2878735, 1796645400.2893305, NULL, 3480702753475350, NULL, 'workflow:5', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (34, 5, 'default', 1796645400.3029077, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3012745, 1796645400.3029077, NULL, 3480702753475350, NULL, 'workflow:1', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (35, 5, 'default', 1796645400.3073516, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3052065, 1796645400.3073516, NULL, 3480702753475350, NULL, 'workflow:1', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (36, 5, 'default', 1796645400.3100646, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3083436, 1796645400.3100646, NULL, 3480702753475350, NULL, 'workflow:1', 'step:3', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (37, 5, 'default', 1796645400.3126566, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3111227, 1796645400.3126566, NULL, 3480702753475350, NULL, 'workflow:1', 'step:4', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (38, 5, 'default', 1796645400.3152697, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3136876, 1796645400.3152697, NULL, 3480702753475350, NULL, 'workflow:1', 'step:5', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (39, 5, 'default', 1796645400.3178706, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3162766, 1796645400.3178706, NULL, 3480702753475350, NULL, 'workflow:1', 'step:6', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (40, 5, 'default', 1796645400.3204577, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3189037, 1796645400.3204577, NULL, 3480702753475350, NULL, 'workflow:1', 'step:7', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (41, 5, 'default', 1796645400.3230395, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3214955, 1796645400.3230395, NULL, 3480702753475350, NULL, 'workflow:1', 'step:8', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (42, 5, 'default', 1796645400.3256636, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3240545, 1796645400.3256636, NULL, 3480702753475350, NULL, 'workflow:1', 'step:9', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (43, 5, 'default', 1796645400.3282807, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3267677, 1796645400.3282807, NULL, 3480702753475350, NULL, 'workflow:1', 'step:10', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (44, 5, 'default', 1796645400.3309207, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3293836, 1796645400.3309207, NULL, 3480702753475350, NULL, 'workflow:1', 'step:11', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (45, 5, 'default', 1796645400.3335185, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3319576, 1796645400.3335185, NULL, 3480702753475350, NULL, 'workflow:1', 'step:12', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (46, 5, 'default', 1796645400.3361475, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3345656, 1796645400.3361475, NULL, 3480702753475350, NULL, 'workflow:1', 'step:13', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (47, 5, 'default', 1796645400.3386996, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3372097, 1796645400.3386996, NULL, 3480702753475350, NULL, 'workflow:1', 'step:14', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (48, 5, 'default', 1796645400.3413105, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3397646, 1796645400.3413105, NULL, 3480702753475350, NULL, 'workflow:1', 'step:15', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (49, 5, 'default', 1796645400.3439226, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3423386, 1796645400.3439226, NULL, 3480702753475350, NULL, 'workflow:1', 'step:16', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (50, 5, 'default', 1796645400.3464396, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3449457, 1796645400.3464396, NULL, 3480702753475350, NULL, 'workflow:1', 'step:17', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (51, 5, 'default', 1796645400.3490486, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3474905, 1796645400.3490486, NULL, 3480702753475350, NULL, 'workflow:1', 'step:18', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (52, 5, 'default', 1796645400.3515687, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3500626, 1796645400.3515687, NULL, 3480702753475350, NULL, 'workflow:1', 'step:19', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (53, 5, 'default', 1796645400.3541267, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2974896, 1796645400.2974896, 1796645400.3526056, 1796645400.3541267, NULL, 3480702753475350, NULL, 'workflow:1', 'step:20', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (56, 8, 'default', 1796645400.3644876, 2, 'call:tests.proof.version_15.jobs.refuse', 1, 1, 0, 2, 1796645400.3606796, 1796645400.3606796, 1796645400.3631227, 1796645400.3644876, NULL, 3480702753475350, NULL, 'workflow:1', 'caught', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (59, 5, 'default', 1796645400.3937566, 1, 'tests.proof.version_15.jobs.AddMember', 1, 3, 0, 25, 1796645400.3823266, 1796645400.3823266, 1796645400.3900685, 1796645400.3937566, NULL, 3248108189639942, NULL, 'batch:1', NULL, NULL, NULL, NULL, '"member, adding"', '{"text":"member, adding"}');
INSERT INTO queuety_jobs VALUES (60, 1, 'default', 1796731800.3915355, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645400.3915355, 1796731800.3915355, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, added"}');
INSERT INTO queuety_jobs VALUES (61, 0, 'default', 1.0, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 34, 1796645400.4064445, 1796645400.4064445, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, not yet counted"}');
INSERT INTO queuety_jobs VALUES (62, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.4070597, 1796645400.4070597, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 0"}');
INSERT INTO queuety_jobs VALUES (63, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.4075117, 1796645400.4075117, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 1"}');
INSERT INTO queuety_jobs VALUES (64, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.4079316, 1796645400.4079316, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 2"}');
INSERT INTO queuety_jobs VALUES (65, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.4083345, 1796645400.4083345, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 3"}');
INSERT INTO queuety_jobs VALUES (66, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.4087956, 1796645400.4087956, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 0"}');
INSERT INTO queuety_jobs VALUES (67, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.4091885, 1796645400.4091885, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 1"}');
INSERT INTO queuety_jobs VALUES (68, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.4095745, 1796645400.4095745, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 2"}');
INSERT INTO queuety_jobs VALUES (69, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.4099786, 1796645400.4099786, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 3"}');
SELECT setval(pg_get_serial_sequence('queuety_jobs', 'id'), 69);
INSERT INTO queuety_lost_workers VALUES (2, 'worker.example', 13714, 1796644800.0944107);
INSERT INTO queuety_permits VALUES (1, 'window/86400:shared', NULL, 1, 86400.0, 1796731800.1955607);
INSERT INTO queuety_permits VALUES (2, 'window/86400:shared', NULL, 1, 86400.0, 1796731800.1991477);
SELECT setval(pg_get_serial_sequence('queuety_permits', 'id'), 2);
INSERT INTO queuety_purge_timers VALUES (4, 1796652600.2017965);
INSERT INTO queuety_rollups VALUES (29944090, 904772449733460966, 'default', 'tests.proof.version_15.jobs.Say', 0, 1, 0.00041604042053222656, 0.00041604042053222656, 0.0, '{"-89":1}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'durable:booking', 1, 0, 0.000267872000222269, 0.000267872000222269, 0.06621909141540527, '{"-94":1}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'tests.proof.version_15.jobs.FailOnce', 0, 2, 0.00021164600002521183, 0.00017579899986230885, 0.12566375732421875, '{"-99":1,"-118":1}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'call:tests.proof.version_15.jobs.refuse', 0, 1, 3.93140003325243e-05, 3.93140003325243e-05, 0.002170085906982422, '{"-117":1}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'tests.proof.version_15.jobs.Say', 4, 0, 0.00016457899982924573, 4.98629997309763e-05, 0.3085668087005615, '{"-114":2,"-117":1,"-121":1}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'durable:report', 6, 0, 0.0021609469995382824, 0.0008459749997200561, 0.16742658615112305, '{"-91":1,"-81":1,"-101":1,"-85":1,"-106":2}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'step:tests.proof.version_15.jobs.invert', 1, 1, 0.005960099999811064, 0.005915006000122958, 0.153059720993042, '{"-59":1,"-115":1}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'durable:squares', 4, 0, 0.0009888109998428263, 0.0005389299999478681, 0.03692126274108887, '{"-86":1,"-99":1,"-100":1,"-107":1}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'call:tests.proof.version_15.jobs.square', 23, 0, 0.0013448850004351698, 0.00023619300009158906, 0.6114709377288818, '{"-96":1,"-113":4,"-114":10,"-109":1,"-112":1,"-115":6}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'durable:stumble', 2, 0, 0.0005209049995755777, 0.0002953929997602245, 0.07568502426147461, '{"-96":1,"-93":1}');
INSERT INTO queuety_rollups VALUES (29944090, 442549026981989647, 'default', 'tests.proof.version_15.jobs.Emit', 0, 1, 0.00022603299976253766, 0.00022603299976253766, 0.0986330509185791, '{"-96":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2823959883124223661, 'default', 'tests.proof.version_15.jobs.AddMember', 1, 0, 0.0025065939998967224, 0.0025065939998967224, 0.007447004318237305, '{"-69":1}');
INSERT INTO queuety_schedules VALUES ('paused', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow"}', 1796645400.4104435, NULL, NULL, NULL, '["tests.proof.version_15.jobs.Say","{\"text\":\"scheduled\"}","default",1,3,"{\"expires_after\":86400.0,\"tags\":{\"tenant\":9}}",0,null,[],null,null,null,null,[]]', 1796645400.4125836);
INSERT INTO queuety_schedules VALUES ('starts a run', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow","starts_run":true}', 1796645400.4130735, NULL, NULL, NULL, '["workflow:squares","{\"state\":{\"count\":0},\"plan\":{\"name\":\"squares\",\"steps\":[{\"kind\":\"durable\",\"work\":[[[\"durable:squares\",\"{}\",\"default\",1,10,null,0,null,[],null,null,null,null,[]],0]]}],\"version\":1}}","default",1,3,null,0,null,[],null,null,null,null,[]]', NULL);
INSERT INTO queuety_sequence_heads VALUES ('account', 7);
INSERT INTO queuety_sequence_members VALUES (7, 'account', 7, 0);
INSERT INTO queuety_sequence_members VALUES (8, 'account', 8, 0);
INSERT INTO queuety_sequence_members VALUES (9, 'account', 9, 0);
INSERT INTO queuety_stream_pages VALUES (-5, 2, 29, 1865988574483869825, 1, 1, 'square', '1');
INSERT INTO queuety_stream_pages VALUES (-5, 3, 31, 3850693746285528963, 1, 1, 'square', '2');
INSERT INTO queuety_stream_pages VALUES (-5, 1, 26, 3347004652145468192, 1, 1, 'square', '0');
INSERT INTO queuety_stream_pages VALUES (-1, 3, 36, 3273689949521194091, 1, 1, 'square', '102');
INSERT INTO queuety_stream_pages VALUES (-1, 4, 37, 4466239266230683178, 1, 1, 'square', '103');
INSERT INTO queuety_stream_pages VALUES (-1, 5, 38, 1293559737177059071, 1, 1, 'square', '104');
INSERT INTO queuety_stream_pages VALUES (-1, 6, 39, 1412076026155212817, 1, 1, 'square', '105');
INSERT INTO queuety_stream_pages VALUES (-1, 7, 40, 977888618034056064, 1, 1, 'square', '106');
INSERT INTO queuety_stream_pages VALUES (-1, 8, 41, 2444623784100467133, 1, 1, 'square', '107');
INSERT INTO queuety_stream_pages VALUES (-1, 9, 42, 1006704394745822529, 1, 1, 'square', '108');
INSERT INTO queuety_stream_pages VALUES (-1, 10, 43, 1217552112056304602, 1, 1, 'square', '109');
INSERT INTO queuety_stream_pages VALUES (-1, 11, 44, 4189527558202414385, 1, 1, 'square', '110');
INSERT INTO queuety_stream_pages VALUES (-1, 12, 45, 3830399212792589614, 1, 1, 'square', '111');
INSERT INTO queuety_stream_pages VALUES (-1, 13, 46, 2640571927579298156, 1, 1, 'square', '112');
INSERT INTO queuety_stream_pages VALUES (-1, 14, 47, 4455550947477084194, 1, 1, 'square', '113');
INSERT INTO queuety_stream_pages VALUES (-1, 15, 48, 498430907953044092, 1, 1, 'square', '114');
INSERT INTO queuety_stream_pages VALUES (-1, 16, 49, 3763933204087923128, 1, 1, 'square', '115');
INSERT INTO queuety_stream_pages VALUES (-1, 17, 50, 1336717971572443788, 1, 1, 'square', '116');
INSERT INTO queuety_stream_pages VALUES (-1, 18, 51, 2938614608793822725, 1, 1, 'square', '117');
INSERT INTO queuety_stream_pages VALUES (-1, 19, 52, 2134485006035805217, 1, 1, 'square', '118');
INSERT INTO queuety_stream_pages VALUES (-1, 20, 53, 2550173982193191053, 1, 1, 'square', '119');
INSERT INTO queuety_stream_pages VALUES (-1, 1, 34, 2583087700007997965, 1, 1, 'square', '100');
INSERT INTO queuety_stream_pages VALUES (-1, 2, 35, 3381150541464166888, 1, 1, 'square', '101');
INSERT INTO queuety_stream_pages VALUES (5, 1, 5, 3647046850394378800, 1, 1, NULL, '{"attempt":1}');
INSERT INTO queuety_streams VALUES (-5, 3, NULL);
INSERT INTO queuety_streams VALUES (-1, 20, NULL);
INSERT INTO queuety_streams VALUES (5, 1, NULL);
INSERT INTO queuety_turns VALUES ('default', '{"2":[0,2.0,1]}');
INSERT INTO queuety_unique_keys VALUES ('2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a', 3);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616', 6);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616/claim', 6);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1796645400.1251616, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1796645400.1674006, 'signal_received', NULL, NULL, 'draft
"first"');
INSERT INTO queuety_workflow_events VALUES (3, 2, 1796645400.1680205, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 3, 1796645400.1689975, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (5, 4, 1796645400.1702397, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 4, 1796645400.1702397, 'step_started', 'invert', NULL, 'waits for 2');
INSERT INTO queuety_workflow_events VALUES (7, 5, 1796645400.2319505, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (8, 1, 1796645400.2319505, 'step_started', 'squares', NULL, 'run 5');
INSERT INTO queuety_workflow_events VALUES (9, 2, 1796645400.2363167, 'step_started', 'sleep', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (10, 3, 1796645400.2387936, 'step_started', 'FailOnce', 25, NULL);
INSERT INTO queuety_workflow_events VALUES (11, 4, 1796645400.2558725, 'item_failed', 'invert', 23, 'item 1: ZeroDivisionError: division by zero');
INSERT INTO queuety_workflow_events VALUES (12, 4, 1796645400.2558725, 'step_completed', 'invert', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (13, 4, 1796645400.2558725, 'step_started', 'approve', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (14, 5, 1796645400.2615457, 'step_started', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (15, 3, 1796645400.2656336, 'step_failed', 'FailOnce', 25, 'RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (16, 5, 1796645400.2708795, 'step_completed', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (17, 3, 1796645400.2751715, 'failed', 'FailOnce', 25, 'step ''FailOnce'': RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (18, 5, 1796645400.2775276, 'step_started', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (19, 5, 1796645400.2819846, 'step_completed', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (20, 5, 1796645400.2855606, 'step_started', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (21, 5, 1796645400.2893305, 'step_completed', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (22, 5, 1796645400.2927966, 'completed', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (23, 1, 1796645400.2927966, 'step_completed', 'squares', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (24, 1, 1796645400.2974896, 'step_started', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (25, 1, 1796645400.2974896, 'step_started', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (26, 1, 1796645400.2974896, 'step_started', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (27, 1, 1796645400.2974896, 'step_started', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (28, 1, 1796645400.2974896, 'step_started', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (29, 1, 1796645400.2974896, 'step_started', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (30, 1, 1796645400.2974896, 'step_started', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (31, 1, 1796645400.2974896, 'step_started', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (32, 1, 1796645400.2974896, 'step_started', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (33, 1, 1796645400.2974896, 'step_started', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (34, 1, 1796645400.2974896, 'step_started', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (35, 1, 1796645400.2974896, 'step_started', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (36, 1, 1796645400.2974896, 'step_started', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (37, 1, 1796645400.2974896, 'step_started', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (38, 1, 1796645400.2974896, 'step_started', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (39, 1, 1796645400.2974896, 'step_started', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (40, 1, 1796645400.2974896, 'step_started', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (41, 1, 1796645400.2974896, 'step_started', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (42, 1, 1796645400.2974896, 'step_started', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (43, 1, 1796645400.2974896, 'step_started', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (44, 1, 1796645400.3029077, 'step_completed', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (45, 1, 1796645400.3073516, 'step_completed', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (46, 1, 1796645400.3100646, 'step_completed', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (47, 1, 1796645400.3126566, 'step_completed', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (48, 1, 1796645400.3152697, 'step_completed', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (49, 1, 1796645400.3178706, 'step_completed', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (50, 1, 1796645400.3204577, 'step_completed', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (51, 1, 1796645400.3230395, 'step_completed', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (52, 1, 1796645400.3256636, 'step_completed', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (53, 1, 1796645400.3282807, 'step_completed', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (54, 1, 1796645400.3309207, 'step_completed', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (55, 1, 1796645400.3335185, 'step_completed', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (56, 1, 1796645400.3361475, 'step_completed', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (57, 1, 1796645400.3386996, 'step_completed', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (58, 1, 1796645400.3413105, 'step_completed', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (59, 1, 1796645400.3439226, 'step_completed', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (60, 1, 1796645400.3464396, 'step_completed', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (61, 1, 1796645400.3490486, 'step_completed', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (62, 1, 1796645400.3515687, 'step_completed', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (63, 1, 1796645400.3541267, 'step_completed', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (64, 1, 1796645400.3606796, 'step_started', 'refuse', 56, NULL);
INSERT INTO queuety_workflow_events VALUES (65, 1, 1796645400.3644876, 'step_failed', 'refuse', 56, 'ValueError: refused');
INSERT INTO queuety_workflow_events VALUES (66, 1, 1796645400.3681417, 'step_started', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (67, 1, 1796645400.3681417, 'step_completed', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (68, 1, 1796645400.3731377, 'step_started', 'approve, reject', NULL, NULL);
SELECT setval(pg_get_serial_sequence('queuety_workflow_events', 'id'), 68);
INSERT INTO queuety_workflow_histories VALUES (1, 1, 24, '[[0,1796645400.1251616,"1eefbbbfe42112daa425f622"],[1,0,"call","squares","e25457b779c33c0a",5,false],[2,0,1796645400.2927966,5,0],[1,1,"step","tests.proof.version_15.jobs.square","120d7cdb18dcdbfd",0,false],[1,2,"step","tests.proof.version_15.jobs.square","daf4bcf00bfb2c2b",0,false],[1,3,"step","tests.proof.version_15.jobs.square","bdea5cef32db02b9",0,false],[1,4,"step","tests.proof.version_15.jobs.square","c21137336cf11294",0,false],[1,5,"step","tests.proof.version_15.jobs.square","b2cce4866a46d0cf",0,false],[1,6,"step","tests.proof.version_15.jobs.square","357064ebd8f81ac1",0,false],[1,7,"step","tests.proof.version_15.jobs.square","ea5f7c7fe106353f",0,false],[1,8,"step","tests.proof.version_15.jobs.square","a4cc47806eab82c0",0,false],[1,9,"step","tests.proof.version_15.jobs.square","e85995a640ff53c3",0,false],[1,10,"step","tests.proof.version_15.jobs.square","8d846fbaf97e6dff",0,false],[1,11,"step","tests.proof.version_15.jobs.square","eeed0034553c54ab",0,false],[1,12,"step","tests.proof.version_15.jobs.square","33b92d5ba1539658",0,false],[1,13,"step","tests.proof.version_15.jobs.square","6cda95367f356b3e",0,false],[1,14,"step","tests.proof.version_15.jobs.square","e1a585a03b5e0bf8",0,false],[1,15,"step","tests.proof.version_15.jobs.square","4145e6d0db71d06b",0,false],[1,16,"step","tests.proof.version_15.jobs.square","e0c313629380eafe",0,false],[1,17,"step","tests.proof.version_15.jobs.square","8de63394734966a4",0,false],[1,18,"step","tests.proof.version_15.jobs.square","b76a115646e80a24",0,false],[1,19,"step","tests.proof.version_15.jobs.square","8e08a199a63beb5e",0,false],[1,20,"step","tests.proof.version_15.jobs.square","3acf4748077ee659",0,false],[2,1,1796645400.3029077,10000,34]]');
SELECT setval(pg_get_serial_sequence('queuety_workflow_histories', 'id'), 1);
INSERT INTO queuety_workflow_keys VALUES ('2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1);
INSERT INTO queuety_workflow_runs VALUES (1, 'report', 'waiting', NULL, NULL, '2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1796645400.1251616, NULL, NULL, 1799237400.3731377, 2608, '{"phase":1,"round":{"child":5},"used":{"cost_units":25,"transitions":24,"started_workflows":1,"for_each_items":20},"durable":{"length":48,"recent":[[2,2,1796645400.3073516,10201,35],[2,3,1796645400.3100646,10404,36],[2,4,1796645400.3126566,10609,37],[2,5,1796645400.3152697,10816,38],[2,6,1796645400.3178706,11025,39],[2,7,1796645400.3204577,11236,40],[2,8,1796645400.3230395,11449,41],[2,9,1796645400.3256636,11664,42],[2,10,1796645400.3282807,11881,43],[2,11,1796645400.3309207,12100,44],[2,12,1796645400.3335185,12321,45],[2,13,1796645400.3361475,12544,46],[2,14,1796645400.3386996,12769,47],[2,15,1796645400.3413105,12996,48],[2,16,1796645400.3439226,13225,49],[2,17,1796645400.3464396,13456,50],[2,18,1796645400.3490486,13689,51],[2,19,1796645400.3515687,13924,52],[2,20,1796645400.3541267,14161,53],[1,21,"step","tests.proof.version_15.jobs.refuse","01e7b720ff566d53",0,false],[3,21,1796645400.3644876,"ValueError","refused",56],[1,22,"wait_for_signal","draft","",0,false],[2,22,1796645400.3681417,["draft","first"],0],[1,23,"wait_for_signal","approve, reject","",0,false]],"epoch":87342907710460,"step":"approve, reject","waits":[[23,"approve, reject",["approve","reject"],1799237400.3731377]],"jobs_above":58}}', '{"name":"report","steps":[{"kind":"durable","work":[[["durable:report","{}","default",1,10,"{\"tags\":{\"tenant\":7}}",0,null,[],null,null,null,null,[]],0]],"share_budget":true}],"budgets":{"cost_units":100},"version":2,"step_options":{"max_attempts":1},"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the report\"}","default",1,3,"{\"tags\":{\"tenant\":7}}",0,null,[],null,null,null,null,[]]]},"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_runs VALUES (2, 'booking', 'waiting', NULL, NULL, NULL, 1796645400.1680205, NULL, NULL, 1828181400.2363167, 294, '{"phase":1,"round":{},"used":{"cost_units":0,"transitions":1,"started_workflows":0,"for_each_items":0},"durable":{"length":2,"recent":[[0,1796645400.1680205,"0881d58c45b0fed6ec6f2f1a"],[1,0,"sleep","","",0,false]],"epoch":280565881757452,"step":"sleep","waits":[[0,"sleep",[],1828181400.2363167]],"jobs_above":20}}', '{"name":"booking","steps":[{"kind":"durable","work":[[["durable:booking","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"hooks":{"on_cancel":[["tests.proof.version_15.jobs.Say","{\"text\":\"booking cancelled\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNdOHCf7udYW4zECTaCLMAPfJ0zu0X8pqT3oU9AybviWHs7zwqM2YXtpPyz9cJZOklwHpnNToxz3NvulqbzxARg3SWLwBTdkBhShYZdIRLYNQVI07a6dDPQAeA_PQCuE4V7Nq","cipher":"fernet"}}');
INSERT INTO queuety_workflow_runs VALUES (3, 'stumble', 'failed', NULL, NULL, NULL, 1796645400.1689975, 1796645400.2751715, NULL, NULL, 197, '{"phase":2,"round":{"job_id":25},"used":{"cost_units":1,"transitions":1,"started_workflows":0,"for_each_items":0},"error":"step ''FailOnce'': RuntimeError: the first attempt fails","durable":{"length":3,"recent":[[0,1796645400.1689975,"459dc48841df232e0eb3be5f"],[1,0,"step","tests.proof.version_15.jobs.FailOnce","fd34ae941f441e5a",0,false],[3,0,1796645400.2656336,"RuntimeError","the first attempt fails",25]],"epoch":35546878860731,"has_news":true,"step":"FailOnce","stopped_at":0,"failures":{"0":[2,25,0]},"jobs_above":27,"raised":["RuntimeError","the first attempt fails"]}}', '{"name":"stumble","steps":[{"kind":"durable","work":[[["durable:stumble","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1}}', '{}');
INSERT INTO queuety_workflow_runs VALUES (4, 'inverses', 'waiting', NULL, NULL, NULL, 1796645400.1702397, NULL, NULL, 1796731800.2558725, 138, '{"position":1,"phase":1,"round":{"wake_at":1796731800.2558725},"used":{"cost_units":2,"for_each_items":2,"transitions":2},"completed":[0]}', '{"name":"inverses","steps":[{"kind":"for_each","name":"invert","work":[[["step:tests.proof.version_15.jobs.invert","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]],"key":"numbers","result_key":"inverses","settles":true},{"kind":"wait_for_signal","name":"approve","result_key":"signal","seconds":86400.0,"signal":"approve","any_of":["approve","reject"],"on_timeout":"late"},{"kind":"then","name":"late","work":[[["step:tests.proof.version_15.jobs.note_timeout","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]]}],"version":3,"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the inverses\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"numbers":[2,0],"inverses":[{"value":0.5,"error":null},{"value":null,"error":{"type":"ZeroDivisionError","message":"division by zero"}}]}');
INSERT INTO queuety_workflow_runs VALUES (5, 'squares', 'completed', 1, 1, NULL, 1796645400.2319505, 1796645400.2927966, 1796645400.2927966, NULL, 380, '{"phase":1,"round":{},"used":{"cost_units":3,"transitions":3,"started_workflows":0,"for_each_items":0},"awaited_by":1,"durable":{"length":8,"recent":[[0,1796645400.2319505,"05b4a6b0c522d67d83606244"],[1,0,"step","tests.proof.version_15.jobs.square","30b230278f74b3b1",0,false],[2,0,1796645400.2708795,0,26],[1,1,"step","tests.proof.version_15.jobs.square","adba8d0837ba8f4c",0,false],[2,1,1796645400.2819846,1,29],[1,2,"step","tests.proof.version_15.jobs.square","47864e503672f7f1",0,false],[2,2,1796645400.2893305,4,31],[7,5]],"epoch":280282906930252,"jobs_above":32,"is_over":true}}', '{"name":"squares","steps":[{"kind":"durable","work":[[["durable:squares","{}","default",1,10,"{\"tags\":{\"tenant\":7}}",0.0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1},"spends_from_parent":true,"tags":{"tenant":7}}', '{"count":3}');
SELECT setval(pg_get_serial_sequence('queuety_workflow_runs', 'id'), 5);
INSERT INTO queuety_workflow_signal_keys VALUES ('88d659a437c886adc85b6077e06ffcf0020c5ee6f2df1a58b374838fb5338d77', 1, 2327571211526868804);
INSERT INTO queuety_workflow_tags VALUES (1, 1, 'tenant=7');
INSERT INTO queuety_workflow_tags VALUES (2, 5, 'tenant=7');
SELECT setval(pg_get_serial_sequence('queuety_workflow_tags', 'id'), 2);
