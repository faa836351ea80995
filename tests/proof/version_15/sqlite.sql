CREATE TABLE IF NOT EXISTS queuety_batches (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    name VARCHAR(191),
    allows_failures SMALLINT NOT NULL,
    created_at DOUBLE NOT NULL,
    finished_at DOUBLE,
    settled_at DOUBLE,
    tally TEXT NOT NULL,
    callbacks TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS queuety_batches_settled ON queuety_batches (settled_at) WHERE settled_at IS NOT NULL;
CREATE TABLE IF NOT EXISTS queuety_controls (
    kind VARCHAR(191) NOT NULL,
    name VARCHAR(255) NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (kind, name)
);
CREATE TABLE IF NOT EXISTS queuety_edges (
    id INTEGER NOT NULL,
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
    id INTEGER NOT NULL,
    job_id BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    at DOUBLE NOT NULL,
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
    wake_at DOUBLE NOT NULL,
    PRIMARY KEY (gate)
);
CREATE INDEX IF NOT EXISTS queuety_gates_wake ON queuety_gates (wake_at);
CREATE TABLE IF NOT EXISTS queuety_jobs (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    state SMALLINT NOT NULL,
    queue VARCHAR(191) NOT NULL,
    sort_key DOUBLE NOT NULL,
    tier SMALLINT NOT NULL,
    handler VARCHAR(191) NOT NULL,
    attempts INTEGER DEFAULT '0' NOT NULL,
    max_attempts INTEGER NOT NULL,
    watched SMALLINT DEFAULT '0' NOT NULL,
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
    policy TEXT,
    note TEXT,
    progress TEXT,
    result TEXT,
    payload TEXT NOT NULL,
    CHECK (state = CAST(state AS INTEGER)),
    CHECK (tier = CAST(tier AS INTEGER)),
    CHECK (attempts = CAST(attempts AS INTEGER)),
    CHECK (max_attempts = CAST(max_attempts AS INTEGER)),
    CHECK (created_at BETWEEN -62135596800 AND 253402300799),
    CHECK (available_at BETWEEN -62135596800 AND 253402300799),
    CHECK (started_at BETWEEN -62135596800 AND 253402300799),
    CHECK (finished_at BETWEEN -62135596800 AND 253402300799)
);
CREATE INDEX IF NOT EXISTS queuety_jobs_held ON queuety_jobs (held_by, queue, tier, id) WHERE held_by IS NOT NULL;
CREATE INDEX IF NOT EXISTS queuety_jobs_line ON queuety_jobs (state, queue, sort_key, id);
CREATE INDEX IF NOT EXISTS queuety_jobs_owned ON queuety_jobs (owner, id) WHERE owner IS NOT NULL;
CREATE TABLE IF NOT EXISTS queuety_permits (
    id INTEGER NOT NULL,
    gate VARCHAR(255) NOT NULL,
    job_id BIGINT,
    weight INTEGER NOT NULL,
    linger DOUBLE NOT NULL,
    expires_at DOUBLE NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_permits_gate ON queuety_permits (gate, expires_at);
CREATE INDEX IF NOT EXISTS queuety_permits_job ON queuety_permits (job_id) WHERE job_id IS NOT NULL;
CREATE TABLE IF NOT EXISTS queuety_recalls (
    id INTEGER NOT NULL,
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
    seconds DOUBLE NOT NULL,
    slowest DOUBLE NOT NULL,
    waited DOUBLE NOT NULL,
    durations TEXT NOT NULL,
    PRIMARY KEY (minute, source, queue, handler)
);
CREATE TABLE IF NOT EXISTS queuety_schedules (
    name VARCHAR(191) NOT NULL,
    timing TEXT NOT NULL,
    counted_from DOUBLE NOT NULL,
    declared_until DOUBLE,
    last_run_at DOUBLE,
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
    started_at DOUBLE NOT NULL,
    seen_at DOUBLE NOT NULL,
    expires_at DOUBLE NOT NULL,
    PRIMARY KEY (id)
);
CREATE TABLE IF NOT EXISTS queuety_workflow_events (
    id INTEGER NOT NULL,
    run_id BIGINT NOT NULL,
    at DOUBLE NOT NULL,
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
    id INTEGER NOT NULL,
    run_id BIGINT NOT NULL,
    entries TEXT NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_outputs_run ON queuety_workflow_outputs (run_id);
CREATE TABLE IF NOT EXISTS queuety_workflow_runs (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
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
    progress TEXT NOT NULL,
    "plan" TEXT NOT NULL,
    state TEXT
);
CREATE INDEX IF NOT EXISTS queuety_workflow_runs_due ON queuety_workflow_runs (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX IF NOT EXISTS queuety_workflow_runs_parent ON queuety_workflow_runs (parent_id, id) WHERE parent_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS queuety_workflow_runs_settled ON queuety_workflow_runs (settled_at) WHERE settled_at IS NOT NULL;
CREATE INDEX IF NOT EXISTS queuety_workflow_runs_status ON queuety_workflow_runs (status, id);
CREATE TABLE IF NOT EXISTS queuety_workflow_signals (
    id INTEGER NOT NULL,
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
    id INTEGER NOT NULL,
    run_id BIGINT NOT NULL,
    step_number INTEGER NOT NULL,
    output TEXT NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_workflow_undos_run ON queuety_workflow_undos (run_id, id);
INSERT INTO queuety_schema (version) VALUES (1);
CREATE TABLE IF NOT EXISTS queuety_migrations (
	name VARCHAR(191) NOT NULL,
	phase VARCHAR(191) NOT NULL,
	PRIMARY KEY (name, phase)
);
ALTER TABLE queuety_workers ADD COLUMN release VARCHAR(191);
INSERT INTO queuety_migrations (name, phase) VALUES ('v002_worker_release', 'tables') ON CONFLICT DO NOTHING;
ALTER TABLE queuety_workers ADD COLUMN overdue_at DOUBLE;
INSERT INTO queuety_migrations (name, phase) VALUES ('v003_overdue_workers', 'tables') ON CONFLICT DO NOTHING;
ALTER TABLE queuety_schedules ADD COLUMN paused_at DOUBLE;
INSERT INTO queuety_migrations (name, phase) VALUES ('v004_schedule_pauses', 'tables') ON CONFLICT DO NOTHING;
ALTER TABLE queuety_batches ADD COLUMN options TEXT;
CREATE TABLE IF NOT EXISTS queuety_batch_additions (
	id INTEGER NOT NULL,
	batch_id BIGINT NOT NULL,
	members INTEGER NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX IF NOT EXISTS queuety_batch_additions_batch ON queuety_batch_additions (batch_id);
INSERT INTO queuety_migrations (name, phase) VALUES ('v005_batch_additions', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_workflow_histories (
	id INTEGER NOT NULL,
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
)
 WITHOUT ROWID;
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
	job_id INTEGER NOT NULL,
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
	due_at DOUBLE NOT NULL,
	PRIMARY KEY (job_id)
);
CREATE INDEX IF NOT EXISTS queuety_expiry_timers_due ON queuety_expiry_timers (due_at);
INSERT INTO queuety_migrations (name, phase) VALUES ('v010_expiry', 'tables') ON CONFLICT DO NOTHING;
CREATE TABLE IF NOT EXISTS queuety_purge_timers (
	job_id BIGINT NOT NULL,
	due_at DOUBLE NOT NULL,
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
	stream INTEGER NOT NULL,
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
	id INTEGER NOT NULL,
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
	seen_at DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE IF NOT EXISTS queuety_form_receipts (
	digest VARCHAR(191) NOT NULL,
	sender BIGINT NOT NULL,
	sent_at DOUBLE NOT NULL,
	outcome TEXT,
	PRIMARY KEY (digest)
);
INSERT INTO queuety_migrations (name, phase) VALUES ('v015_dashboard', 'tables') ON CONFLICT DO NOTHING;
INSERT INTO queuety_batch_additions VALUES (1, 1, 1);
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1796645403.4289715, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the batch\"}","default",2,3,null,0,null,[],null,null,null,null,[]]]}', '{"priority":2}');
INSERT INTO queuety_controls VALUES ('hold', 'api', 1799237400764);
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_errors VALUES (1, 1, 1, 1796645400.5764668, 'WorkerLost', NULL, 'its worker, process 26080 on worker.example, fell silent for longer than stale_timeout', '');
INSERT INTO queuety_errors VALUES (2, 5, 1, 1796645401.8949463, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 46, in handle
    return super().handle()
           ^^^^^^^^^^^^^^^^
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 7, 1, 1796645401.9194758, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (4, 23, 1, 1796645402.3164, 'ZeroDivisionError', NULL, 'division by zero', 'Traceback (most recent call last):
  File "jobs.py", line 117, in invert
    return 1 / number
           ~~^~~~~~~~
ZeroDivisionError: division by zero
');
INSERT INTO queuety_errors VALUES (5, 25, 1, 1796645402.3872905, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (6, 56, 1, 1796645403.3158903, 'ValueError', NULL, 'refused', 'Traceback (most recent call last):
  File "jobs.py", line 79, in refuse
    raise ValueError("refused")
ValueError: refused
');
INSERT INTO queuety_expiry_timers VALUES (10, 1796652600.748811);
INSERT INTO queuety_expiry_timers VALUES (11, 1799237400.7559922);
INSERT INTO queuety_form_receipts VALUES ('a form', 1, 1796645403.7322412, '["/jobs","Cancelled 1 job.","good"]');
INSERT INTO queuety_gates VALUES ('window/1:api', 0, 9, NULL, 1796645411.9585488, NULL);
INSERT INTO queuety_gates VALUES ('window/86400:shared', 2, 2, NULL, 1796731801.705831, '{"default":[{"2":[0,2.9111716937361,1]},[]]}');
INSERT INTO queuety_gates VALUES ('~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', 0, NULL, NULL, 1796645431.9805367, NULL);
INSERT INTO queuety_gates VALUES ('~party:e836a2f1f9e452d630292689a59cc9f2', 0, NULL, 12, 1796645431.9585488, NULL);
INSERT INTO queuety_job_tags VALUES ('request=it''s \ zażółć 🐘', 2);
INSERT INTO queuety_job_tags VALUES ('tenant=7', 2);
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
INSERT INTO queuety_job_tags VALUES ('tenant=7', 58);
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1796645401.6250606, 2, 'tests.proof.version_15.jobs.Say', 2, 3, 0, 30, 1796644800.4269645, 1796645400.5764668, 1796645401.5957758, 1796645401.6250606, NULL, 379513301191145, NULL, NULL, NULL, NULL, NULL, NULL, '"its worker was lost"', '{"text":"its worker was lost"}');
INSERT INTO queuety_jobs VALUES (2, 1, 'default', 1796731800.6151288, 2, 'invoice', 0, 3, 0, 132, 1796645400.6151288, 1796731800.6151288, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"tags":{"tenant":7,"request":"it''s \\ zażółć 🐘"}}', NULL, NULL, NULL, '{"tenant":7,"due":"2027-01-31","amounts":[{"$type":"Decimal","value":"1.10"},{"$type":"Decimal","value":"2"}],"notes":{"by":"post"}}');
INSERT INTO queuety_jobs VALUES (3, 1, 'default', 1796731800.6527586, 2, 'charge', 0, 3, 0, 218, 1796645400.6527586, 1796731800.6527586, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"unique_key":"2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a","encrypted":true}', NULL, NULL, NULL, '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNDJEB6B9onvRhI9dyXM6EFarLkSC6_SI-JAL7iTc_Ofcl6i6Tdjnx3Rm1V9u4qRL68L62UEVsy3SZGyoPM7Qmjmz4vrn0-006mLa_-B5GgzPPbK578sNf9tC-_sA-6gKqDUe","cipher":"fernet"}}');
INSERT INTO queuety_jobs VALUES (4, 5, 'default', 1796645401.7629344, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 29, 1796645400.6606195, 1796645400.6606195, 1796645401.7466135, 1796645401.7629344, NULL, 379513301191145, NULL, NULL, NULL, '{"keep_for":7200.0}', NULL, NULL, '"kept for two hours"', '{"text":"kept for two hours"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1796731801.8949463, 2, 'tests.proof.version_15.jobs.Emit', 1, 3, 0, 19, 1796645400.6693735, 1796731801.8949463, 1796645401.8552988, NULL, NULL, 379513301191145, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0}}', NULL, NULL, NULL, '{"text":"emitting"}');
INSERT INTO queuety_jobs VALUES (6, 1, 'default', 1796731800.6821895, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.6767282, 1796731800.6821895, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"debounce":{"keys":["debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616"],"wait":86400.0,"most":172800.0,"since":1796645400.6767282}}', NULL, NULL, NULL, '{"text":"debounced"}');
INSERT INTO queuety_jobs VALUES (7, 8, 'default', 1796645401.9194758, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 21, 1796645400.7010314, 1796645400.7010314, 1796645401.901751, 1796645401.9194758, NULL, 379513301191145, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 1"}');
INSERT INTO queuety_jobs VALUES (8, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645400.7332375, 1796645400.7332375, NULL, NULL, NULL, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 2"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645400.7332375, 1796645400.7332375, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 3"}');
INSERT INTO queuety_jobs VALUES (10, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.748811, 1796645400.748811, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"expires_after":7200.0}', NULL, NULL, NULL, '{"text":"expires"}');
INSERT INTO queuety_jobs VALUES (11, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645400.7559922, 1796645400.7559922, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"expires_after":2592000.0}', NULL, NULL, NULL, '{"text":"expires later"}');
INSERT INTO queuety_jobs VALUES (12, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.768035, 1796645400.768035, NULL, NULL, NULL, NULL, 'window/1:api', NULL, NULL, '{"rate_limits":[[9,1.0,"api"],[99,86400.0,null]],"concurrency_limits":[["a",1],["b",2]]}', NULL, NULL, NULL, '{"text":"on hold"}');
INSERT INTO queuety_jobs VALUES (13, 5, 'default', 1796645401.7057378, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645400.7720892, 1796645400.7720892, 1796645401.6849225, 1796645401.7057378, NULL, 379513301191145, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, '"limited x"', '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (14, 3, 'default', 2.4992459133894, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.7750583, 1796645400.7750583, NULL, NULL, NULL, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, NULL, '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1796645401.7332847, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645400.7776067, 1796645400.7776067, 1796645401.717051, 1796645401.7332847, NULL, 379513301191145, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, '"limited y"', '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (16, 3, 'default', 2.9111716937361, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.782504, 1796645400.782504, NULL, NULL, NULL, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, NULL, '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (17, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645400.7873843, 1796645400.7873843, NULL, NULL, NULL, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 1"}');
INSERT INTO queuety_jobs VALUES (18, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645400.7873843, 1796645400.7873843, NULL, NULL, NULL, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 2"}');
INSERT INTO queuety_jobs VALUES (22, 5, 'default', 1796645402.2837787, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 46, 1796645401.2935987, 1796645401.2935987, 1796645402.2279742, 1796645402.2837787, NULL, 379513301191145, NULL, 'workflow:4', '97413638295813:0', NULL, NULL, NULL, '0.5', '{"workflow":4,"round":97413638295813,"item":2}');
INSERT INTO queuety_jobs VALUES (23, 8, 'default', 1796645402.3164, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 46, 1796645401.2935987, 1796645401.2935987, 1796645402.29668, 1796645402.3164, NULL, 379513301191145, NULL, 'workflow:4', '97413638295813:1', NULL, NULL, NULL, NULL, '{"workflow":4,"round":97413638295813,"item":0}');
INSERT INTO queuety_jobs VALUES (25, 8, 'default', 1796645402.3872905, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 23, 1796645402.2190511, 1796645402.2190511, 1796645402.36594, 1796645402.3872905, NULL, 379513301191145, NULL, 'workflow:3', 'step:0', NULL, NULL, NULL, NULL, '{"text":"step, failed"}');
INSERT INTO queuety_jobs VALUES (26, 5, 'default', 1796645402.4488106, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.3554978, 1796645402.3554978, 1796645402.398121, 1796645402.4488106, NULL, 379513301191145, NULL, 'workflow:5', 'step:0', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (29, 5, 'default', 1796645402.5551338, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.508003, 1796645402.508003, 1796645402.5214744, 1796645402.5551338, NULL, 379513301191145, NULL, 'workflow:5', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (31, 5, 'default', 1796645402.6690123, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.5996227, 1796645402.5996227, 1796645402.6366222, 1796645402.6690123, NULL, 379513301191145, NULL, 'workflow:5', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (34, 5, 'default', 1796645402.8176293, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645402.7950323, 1796645402.8176293, NULL, 379513301191145, NULL, 'workflow:1', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (35, 5, 'default', 1796645402.8508668, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645402.8196251, 1796645402.8508668, NULL, 379513301191145, NULL, 'workflow:1', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (36, 5, 'default', 1796645402.89897, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645402.8571658, 1796645402.89897, NULL, 379513301191145, NULL, 'workflow:1', 'step:3', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (37, 5, 'default', 1796645402.923666, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645402.8998647, 1796645402.923666, NULL, 379513301191145, NULL, 'workflow:1', 'step:4', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (38, 5, 'default', 1796645402.9463382, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645402.9243882, 1796645402.9463382, NULL, 379513301191145, NULL, 'workflow:1', 'step:5', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (39, 5, 'default', 1796645402.9648747, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645402.9472072, 1796645402.9648747, NULL, 379513301191145, NULL, 'workflow:1', 'step:6', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (40, 5, 'default', 1796645402.9806228, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645402.9654593, 1796645402.9806228, NULL, 379513301191145, NULL, 'workflow:1', 'step:7', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (41, 5, 'default', 1796645402.9995446, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645402.9814603, 1796645402.9995446, NULL, 379513301191145, NULL, 'workflow:1', 'step:8', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (42, 5, 'default', 1796645403.0237107, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.000339, 1796645403.0237107, NULL, 379513301191145, NULL, 'workflow:1', 'step:9', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (43, 5, 'default', 1796645403.0449533, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.0253785, 1796645403.0449533, NULL, 379513301191145, NULL, 'workflow:1', 'step:10', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (44, 5, 'default', 1796645403.0698662, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.0457478, 1796645403.0698662, NULL, 379513301191145, NULL, 'workflow:1', 'step:11', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (45, 5, 'default', 1796645403.1022086, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.074825, 1796645403.1022086, NULL, 379513301191145, NULL, 'workflow:1', 'step:12', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (46, 5, 'default', 1796645403.1252658, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.1029136, 1796645403.1252658, NULL, 379513301191145, NULL, 'workflow:1', 'step:13', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (47, 5, 'default', 1796645403.1451764, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.1307921, 1796645403.1451764, NULL, 379513301191145, NULL, 'workflow:1', 'step:14', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (48, 5, 'default', 1796645403.1638777, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.1513953, 1796645403.1638777, NULL, 379513301191145, NULL, 'workflow:1', 'step:15', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (49, 5, 'default', 1796645403.1864874, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.1647744, 1796645403.1864874, NULL, 379513301191145, NULL, 'workflow:1', 'step:16', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (50, 5, 'default', 1796645403.204618, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.1872911, 1796645403.204618, NULL, 379513301191145, NULL, 'workflow:1', 'step:17', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (51, 5, 'default', 1796645403.2220733, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.2072155, 1796645403.2220733, NULL, 379513301191145, NULL, 'workflow:1', 'step:18', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (52, 5, 'default', 1796645403.2249022, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.2227473, 1796645403.2249022, NULL, 379513301191145, NULL, 'workflow:1', 'step:19', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (53, 5, 'default', 1796645403.239423, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645402.7698252, 1796645402.7698252, 1796645403.2266502, 1796645403.239423, NULL, 379513301191145, NULL, 'workflow:1', 'step:20', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (56, 8, 'default', 1796645403.3158903, 2, 'call:tests.proof.version_15.jobs.refuse', 1, 1, 0, 2, 1796645403.2818234, 1796645403.2818234, 1796645403.2959445, 1796645403.3158903, NULL, 379513301191145, NULL, 'workflow:1', 'caught', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (59, 5, 'default', 1796645403.5309272, 1, 'tests.proof.version_15.jobs.AddMember', 1, 3, 0, 25, 1796645403.4289715, 1796645403.4289715, 1796645403.4893103, 1796645403.5309272, NULL, 1988359535834824, NULL, 'batch:1', NULL, NULL, NULL, NULL, '"member, adding"', '{"text":"member, adding"}');
INSERT INTO queuety_jobs VALUES (60, 1, 'default', 1796731803.5145423, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645403.5145423, 1796731803.5145423, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, added"}');
INSERT INTO queuety_jobs VALUES (61, 0, 'default', 1.0, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 34, 1796645403.6056464, 1796645403.6056464, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, not yet counted"}');
INSERT INTO queuety_jobs VALUES (62, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.6108284, 1796645403.6108284, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 0"}');
INSERT INTO queuety_jobs VALUES (63, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.624605, 1796645403.624605, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 1"}');
INSERT INTO queuety_jobs VALUES (64, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.6316683, 1796645403.6316683, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 2"}');
INSERT INTO queuety_jobs VALUES (65, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.6357698, 1796645403.6357698, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 3"}');
INSERT INTO queuety_jobs VALUES (66, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.6436212, 1796645403.6436212, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 0"}');
INSERT INTO queuety_jobs VALUES (67, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.654603, 1796645403.654603, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 1"}');
INSERT INTO queuety_jobs VALUES (68, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.65952, 1796645403.65952, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 2"}');
INSERT INTO queuety_jobs VALUES (69, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.664682, 1796645403.664682, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 3"}');
INSERT INTO queuety_lost_workers VALUES (1, 'worker.example', 26080, 1796644800.499149);
INSERT INTO queuety_permits VALUES (1, 'window/86400:shared', NULL, 1, 86400.0, 1796731801.705831);
INSERT INTO queuety_permits VALUES (2, 'window/86400:shared', NULL, 1, 86400.0, 1796731801.733394);
INSERT INTO queuety_purge_timers VALUES (4, 1796652601.7629344);
INSERT INTO queuety_rollups VALUES (29944090, 1099549344566380451, 'default', 'tests.proof.version_15.jobs.AddMember', 1, 0, 0.02798422900013975, 0.02798422900013975, 0.0602262020111084, '{"-41":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2771495148343531435, 'default', 'tests.proof.version_15.jobs.Say', 0, 1, 0.01915764808654785, 0.01915764808654785, 0.0, '{"-45":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'call:tests.proof.version_15.jobs.refuse', 0, 1, 0.00010209199990640627, 0.00010209199990640627, 0.013998031616210938, '{"-106":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'call:tests.proof.version_15.jobs.square', 23, 0, 0.009825672000033592, 0.002125449999994089, 5.420764446258545, '{"-89":1,"-81":1,"-101":6,"-103":2,"-100":1,"-99":1,"-104":2,"-102":1,"-95":1,"-97":1,"-71":1,"-75":2,"-98":1,"-82":1,"-105":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'durable:booking', 1, 0, 0.005799533000072188, 0.005799533000072188, 0.9456779956817627, '{"-59":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'durable:report', 6, 0, 0.14396790999990117, 0.11945273900005304, 1.3419642448425293, '{"-24":1,"-44":1,"-93":1,"-81":1,"-74":1,"-77":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'durable:squares', 4, 0, 0.0027109410000321077, 0.0012963780000063707, 0.24753880500793457, '{"-76":1,"-87":1,"-88":2}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'durable:stumble', 2, 0, 0.0015253270000812336, 0.0008088120000593335, 1.0383355617523193, '{"-83":1,"-82":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'step:tests.proof.version_15.jobs.invert', 1, 1, 0.03909459800024706, 0.03892831100006333, 1.9371757507324219, '{"-37":1,"-100":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'tests.proof.version_15.jobs.Emit', 0, 1, 0.0004990919999272592, 0.0004990919999272592, 1.174140214920044, '{"-87":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'tests.proof.version_15.jobs.FailOnce', 0, 2, 0.0005405740000696824, 0.0003934350002054998, 1.3410320281982422, '{"-90":1,"-101":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4098155461697009017, 'default', 'tests.proof.version_15.jobs.Say', 4, 0, 0.002739624000241747, 0.002368111000123463, 3.8838582038879395, '{"-69":1,"-104":2,"-102":1}');
INSERT INTO queuety_schedules VALUES ('paused', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow"}', 1796645403.6757247, NULL, NULL, NULL, '["tests.proof.version_15.jobs.Say","{\"text\":\"scheduled\"}","default",1,3,"{\"expires_after\":86400.0,\"tags\":{\"tenant\":9}}",0,null,[],null,null,null,null,[]]', 1796645403.6989238);
INSERT INTO queuety_schedules VALUES ('starts a run', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow","starts_run":true}', 1796645403.7233756, NULL, NULL, NULL, '["workflow:squares","{\"state\":{\"count\":0},\"plan\":{\"name\":\"squares\",\"steps\":[{\"kind\":\"durable\",\"work\":[[[\"durable:squares\",\"{}\",\"default\",1,10,null,0,null,[],null,null,null,null,[]],0]]}],\"version\":1}}","default",1,3,null,0,null,[],null,null,null,null,[]]', NULL);
INSERT INTO queuety_sequence_heads VALUES ('9af211329b2fc82e5efe906062c73008', 7);
INSERT INTO queuety_sequence_members VALUES (7, '9af211329b2fc82e5efe906062c73008', 7, 0);
INSERT INTO queuety_sequence_members VALUES (8, '9af211329b2fc82e5efe906062c73008', 8, 0);
INSERT INTO queuety_sequence_members VALUES (9, '9af211329b2fc82e5efe906062c73008', 9, 0);
INSERT INTO queuety_stream_pages VALUES (-5, 1, 26, 485570862064185394, 1, 1, 'square', '0');
INSERT INTO queuety_stream_pages VALUES (-5, 2, 29, 184685246829936382, 1, 1, 'square', '1');
INSERT INTO queuety_stream_pages VALUES (-5, 3, 31, 3297473755604288549, 1, 1, 'square', '2');
INSERT INTO queuety_stream_pages VALUES (-1, 1, 34, 4270067679917891682, 1, 1, 'square', '100');
INSERT INTO queuety_stream_pages VALUES (-1, 2, 35, 2452628790946118995, 1, 1, 'square', '101');
INSERT INTO queuety_stream_pages VALUES (-1, 3, 36, 4018260926273421435, 1, 1, 'square', '102');
INSERT INTO queuety_stream_pages VALUES (-1, 4, 37, 1375940792043724968, 1, 1, 'square', '103');
INSERT INTO queuety_stream_pages VALUES (-1, 5, 38, 4265101669990371083, 1, 1, 'square', '104');
INSERT INTO queuety_stream_pages VALUES (-1, 6, 39, 3021148447136957924, 1, 1, 'square', '105');
INSERT INTO queuety_stream_pages VALUES (-1, 7, 40, 3054531756950427371, 1, 1, 'square', '106');
INSERT INTO queuety_stream_pages VALUES (-1, 8, 41, 4321413394773584993, 1, 1, 'square', '107');
INSERT INTO queuety_stream_pages VALUES (-1, 9, 42, 1289529833187101869, 1, 1, 'square', '108');
INSERT INTO queuety_stream_pages VALUES (-1, 10, 43, 3799027362369181338, 1, 1, 'square', '109');
INSERT INTO queuety_stream_pages VALUES (-1, 11, 44, 1225460528079176187, 1, 1, 'square', '110');
INSERT INTO queuety_stream_pages VALUES (-1, 12, 45, 4526355079369157944, 1, 1, 'square', '111');
INSERT INTO queuety_stream_pages VALUES (-1, 13, 46, 203614671647608180, 1, 1, 'square', '112');
INSERT INTO queuety_stream_pages VALUES (-1, 14, 47, 3874155920621055169, 1, 1, 'square', '113');
INSERT INTO queuety_stream_pages VALUES (-1, 15, 48, 1495139309602495252, 1, 1, 'square', '114');
INSERT INTO queuety_stream_pages VALUES (-1, 16, 49, 3510841829564715318, 1, 1, 'square', '115');
INSERT INTO queuety_stream_pages VALUES (-1, 17, 50, 2855923792066981108, 1, 1, 'square', '116');
INSERT INTO queuety_stream_pages VALUES (-1, 18, 51, 4214689915275097704, 1, 1, 'square', '117');
INSERT INTO queuety_stream_pages VALUES (-1, 19, 52, 566614490623670200, 1, 1, 'square', '118');
INSERT INTO queuety_stream_pages VALUES (-1, 20, 53, 2664473738048486234, 1, 1, 'square', '119');
INSERT INTO queuety_stream_pages VALUES (5, 1, 5, 3753498910697947598, 1, 1, NULL, '{"attempt":1}');
INSERT INTO queuety_streams VALUES (-5, 3, NULL);
INSERT INTO queuety_streams VALUES (-1, 20, NULL);
INSERT INTO queuety_streams VALUES (5, 1, NULL);
INSERT INTO queuety_turns VALUES ('default', '{"2":[2,2.0,1]}');
INSERT INTO queuety_unique_keys VALUES ('2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a', 3);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616', 6);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616/claim', 6);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1796645401.118088, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1796645401.1992188, 'signal_received', NULL, NULL, 'draft
"first"');
INSERT INTO queuety_workflow_events VALUES (3, 2, 1796645401.21568, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 3, 1796645401.2361917, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (5, 4, 1796645401.2935987, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 4, 1796645401.2935987, 'step_started', 'invert', NULL, 'waits for 2');
INSERT INTO queuety_workflow_events VALUES (7, 5, 1796645402.1591733, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (8, 1, 1796645402.1591733, 'step_started', 'squares', NULL, 'run 5');
INSERT INTO queuety_workflow_events VALUES (9, 2, 1796645402.1923387, 'step_started', 'sleep', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (10, 3, 1796645402.2190511, 'step_started', 'FailOnce', 25, NULL);
INSERT INTO queuety_workflow_events VALUES (11, 4, 1796645402.3164, 'item_failed', 'invert', 23, 'item 1: ZeroDivisionError: division by zero');
INSERT INTO queuety_workflow_events VALUES (12, 4, 1796645402.3164, 'step_completed', 'invert', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (13, 4, 1796645402.3164, 'step_started', 'approve', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (14, 5, 1796645402.3554978, 'step_started', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (15, 3, 1796645402.3872905, 'step_failed', 'FailOnce', 25, 'RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (16, 5, 1796645402.4488106, 'step_completed', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (17, 3, 1796645402.4878771, 'failed', 'FailOnce', 25, 'step ''FailOnce'': RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (18, 5, 1796645402.508003, 'step_started', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (19, 5, 1796645402.5551338, 'step_completed', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (20, 5, 1796645402.5996227, 'step_started', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (21, 5, 1796645402.6690123, 'step_completed', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (22, 5, 1796645402.712569, 'completed', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (23, 1, 1796645402.712569, 'step_completed', 'squares', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (24, 1, 1796645402.7698252, 'step_started', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (25, 1, 1796645402.7698252, 'step_started', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (26, 1, 1796645402.7698252, 'step_started', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (27, 1, 1796645402.7698252, 'step_started', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (28, 1, 1796645402.7698252, 'step_started', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (29, 1, 1796645402.7698252, 'step_started', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (30, 1, 1796645402.7698252, 'step_started', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (31, 1, 1796645402.7698252, 'step_started', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (32, 1, 1796645402.7698252, 'step_started', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (33, 1, 1796645402.7698252, 'step_started', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (34, 1, 1796645402.7698252, 'step_started', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (35, 1, 1796645402.7698252, 'step_started', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (36, 1, 1796645402.7698252, 'step_started', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (37, 1, 1796645402.7698252, 'step_started', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (38, 1, 1796645402.7698252, 'step_started', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (39, 1, 1796645402.7698252, 'step_started', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (40, 1, 1796645402.7698252, 'step_started', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (41, 1, 1796645402.7698252, 'step_started', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (42, 1, 1796645402.7698252, 'step_started', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (43, 1, 1796645402.7698252, 'step_started', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (44, 1, 1796645402.8176293, 'step_completed', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (45, 1, 1796645402.8508668, 'step_completed', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (46, 1, 1796645402.89897, 'step_completed', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (47, 1, 1796645402.923666, 'step_completed', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (48, 1, 1796645402.9463382, 'step_completed', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (49, 1, 1796645402.9648747, 'step_completed', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (50, 1, 1796645402.9806228, 'step_completed', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (51, 1, 1796645402.9995446, 'step_completed', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (52, 1, 1796645403.0237107, 'step_completed', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (53, 1, 1796645403.0449533, 'step_completed', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (54, 1, 1796645403.0698662, 'step_completed', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (55, 1, 1796645403.1022086, 'step_completed', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (56, 1, 1796645403.1252658, 'step_completed', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (57, 1, 1796645403.1451764, 'step_completed', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (58, 1, 1796645403.1638777, 'step_completed', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (59, 1, 1796645403.1864874, 'step_completed', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (60, 1, 1796645403.204618, 'step_completed', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (61, 1, 1796645403.2220733, 'step_completed', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (62, 1, 1796645403.2249022, 'step_completed', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (63, 1, 1796645403.239423, 'step_completed', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (64, 1, 1796645403.2818234, 'step_started', 'refuse', 56, NULL);
INSERT INTO queuety_workflow_events VALUES (65, 1, 1796645403.3158903, 'step_failed', 'refuse', 56, 'ValueError: refused');
INSERT INTO queuety_workflow_events VALUES (66, 1, 1796645403.3379757, 'step_started', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (67, 1, 1796645403.3379757, 'step_completed', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (68, 1, 1796645403.3567023, 'step_started', 'approve, reject', NULL, NULL);
INSERT INTO queuety_workflow_histories VALUES (1, 1, 24, '[[0,1796645401.118088,"e13b245fc4c0ad0e2a77765a"],[1,0,"call","squares","e25457b779c33c0a",5,false],[2,0,1796645402.712569,5,0],[1,1,"step","tests.proof.version_15.jobs.square","120d7cdb18dcdbfd",0,false],[1,2,"step","tests.proof.version_15.jobs.square","daf4bcf00bfb2c2b",0,false],[1,3,"step","tests.proof.version_15.jobs.square","bdea5cef32db02b9",0,false],[1,4,"step","tests.proof.version_15.jobs.square","c21137336cf11294",0,false],[1,5,"step","tests.proof.version_15.jobs.square","b2cce4866a46d0cf",0,false],[1,6,"step","tests.proof.version_15.jobs.square","357064ebd8f81ac1",0,false],[1,7,"step","tests.proof.version_15.jobs.square","ea5f7c7fe106353f",0,false],[1,8,"step","tests.proof.version_15.jobs.square","a4cc47806eab82c0",0,false],[1,9,"step","tests.proof.version_15.jobs.square","e85995a640ff53c3",0,false],[1,10,"step","tests.proof.version_15.jobs.square","8d846fbaf97e6dff",0,false],[1,11,"step","tests.proof.version_15.jobs.square","eeed0034553c54ab",0,false],[1,12,"step","tests.proof.version_15.jobs.square","33b92d5ba1539658",0,false],[1,13,"step","tests.proof.version_15.jobs.square","6cda95367f356b3e",0,false],[1,14,"step","tests.proof.version_15.jobs.square","e1a585a03b5e0bf8",0,false],[1,15,"step","tests.proof.version_15.jobs.square","4145e6d0db71d06b",0,false],[1,16,"step","tests.proof.version_15.jobs.square","e0c313629380eafe",0,false],[1,17,"step","tests.proof.version_15.jobs.square","8de63394734966a4",0,false],[1,18,"step","tests.proof.version_15.jobs.square","b76a115646e80a24",0,false],[1,19,"step","tests.proof.version_15.jobs.square","8e08a199a63beb5e",0,false],[1,20,"step","tests.proof.version_15.jobs.square","3acf4748077ee659",0,false],[2,1,1796645402.8176293,10000,34]]');
INSERT INTO queuety_workflow_keys VALUES ('2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1);
INSERT INTO queuety_workflow_runs VALUES (1, 'report', 'waiting', NULL, NULL, '2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1796645401.118088, NULL, NULL, 1799237403.3567023, 2601, '{"phase":1,"round":{"child":5},"used":{"cost_units":25,"transitions":24,"started_workflows":1,"for_each_items":20},"durable":{"length":48,"recent":[[2,2,1796645402.8508668,10201,35],[2,3,1796645402.89897,10404,36],[2,4,1796645402.923666,10609,37],[2,5,1796645402.9463382,10816,38],[2,6,1796645402.9648747,11025,39],[2,7,1796645402.9806228,11236,40],[2,8,1796645402.9995446,11449,41],[2,9,1796645403.0237107,11664,42],[2,10,1796645403.0449533,11881,43],[2,11,1796645403.0698662,12100,44],[2,12,1796645403.1022086,12321,45],[2,13,1796645403.1252658,12544,46],[2,14,1796645403.1451764,12769,47],[2,15,1796645403.1638777,12996,48],[2,16,1796645403.1864874,13225,49],[2,17,1796645403.204618,13456,50],[2,18,1796645403.2220733,13689,51],[2,19,1796645403.2249022,13924,52],[2,20,1796645403.239423,14161,53],[1,21,"step","tests.proof.version_15.jobs.refuse","01e7b720ff566d53",0,false],[3,21,1796645403.3158903,"ValueError","refused",56],[1,22,"wait_for_signal","draft","",0,false],[2,22,1796645403.3379757,["draft","first"],0],[1,23,"wait_for_signal","approve, reject","",0,false]],"epoch":200048137914234,"step":"approve, reject","waits":[[23,"approve, reject",["approve","reject"],1799237403.3567023]],"jobs_above":58}}', '{"name":"report","steps":[{"kind":"durable","work":[[["durable:report","{}","default",1,10,"{\"tags\":{\"tenant\":7}}",0,null,[],null,null,null,null,[]],0]],"share_budget":true}],"budgets":{"cost_units":100},"version":2,"step_options":{"max_attempts":1},"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the report\"}","default",1,3,"{\"tags\":{\"tenant\":7}}",0,null,[],null,null,null,null,[]]]},"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_runs VALUES (2, 'booking', 'waiting', NULL, NULL, NULL, 1796645401.21568, NULL, NULL, 1828181402.1923387, 292, '{"phase":1,"round":{},"used":{"cost_units":0,"transitions":1,"started_workflows":0,"for_each_items":0},"durable":{"length":2,"recent":[[0,1796645401.21568,"6665f747526325f7878ea84f"],[1,0,"sleep","","",0,false]],"epoch":218875778986413,"step":"sleep","waits":[[0,"sleep",[],1828181402.1923387]],"jobs_above":20}}', '{"name":"booking","steps":[{"kind":"durable","work":[[["durable:booking","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"hooks":{"on_cancel":[["tests.proof.version_15.jobs.Say","{\"text\":\"booking cancelled\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNDJETe6jeOdD2uFgIWLAQ64qmybRvQaCedCQ1ugX1SAMEJGabPDnMZnghGuTnoViRzj1pfxU54JtGUoHzoWIRz086CcF_aaFM96WDHzUa0laBb22I6O2K4Rx5P_JwxezdpeW","cipher":"fernet"}}');
INSERT INTO queuety_workflow_runs VALUES (3, 'stumble', 'failed', NULL, NULL, NULL, 1796645401.2361917, 1796645402.4878771, NULL, NULL, 197, '{"phase":2,"round":{"job_id":25},"used":{"cost_units":1,"transitions":1,"started_workflows":0,"for_each_items":0},"error":"step ''FailOnce'': RuntimeError: the first attempt fails","durable":{"length":3,"recent":[[0,1796645401.2361917,"0a504d258851a5c73287d1ce"],[1,0,"step","tests.proof.version_15.jobs.FailOnce","fd34ae941f441e5a",0,false],[3,0,1796645402.3872905,"RuntimeError","the first attempt fails",25]],"epoch":32801806007368,"has_news":true,"step":"FailOnce","stopped_at":0,"failures":{"0":[2,25,0]},"jobs_above":27,"raised":["RuntimeError","the first attempt fails"]}}', '{"name":"stumble","steps":[{"kind":"durable","work":[[["durable:stumble","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1}}', '{}');
INSERT INTO queuety_workflow_runs VALUES (4, 'inverses', 'waiting', NULL, NULL, NULL, 1796645401.2935987, NULL, NULL, 1796731802.3164, 138, '{"position":1,"phase":1,"round":{"wake_at":1796731802.3164},"used":{"cost_units":2,"for_each_items":2,"transitions":2},"completed":[0]}', '{"name":"inverses","steps":[{"kind":"for_each","name":"invert","work":[[["step:tests.proof.version_15.jobs.invert","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]],"key":"numbers","result_key":"inverses","settles":true},{"kind":"wait_for_signal","name":"approve","result_key":"signal","seconds":86400.0,"signal":"approve","any_of":["approve","reject"],"on_timeout":"late"},{"kind":"then","name":"late","work":[[["step:tests.proof.version_15.jobs.note_timeout","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]]}],"version":3,"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the inverses\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"numbers":[2,0],"inverses":[{"value":0.5,"error":null},{"value":null,"error":{"type":"ZeroDivisionError","message":"division by zero"}}]}');
INSERT INTO queuety_workflow_runs VALUES (5, 'squares', 'completed', 1, 1, NULL, 1796645402.1591733, 1796645402.712569, 1796645402.712569, NULL, 380, '{"phase":1,"round":{},"used":{"cost_units":3,"transitions":3,"started_workflows":0,"for_each_items":0},"awaited_by":1,"durable":{"length":8,"recent":[[0,1796645402.1591733,"1f18801e3ca29c13708c889a"],[1,0,"step","tests.proof.version_15.jobs.square","30b230278f74b3b1",0,false],[2,0,1796645402.4488106,0,26],[1,1,"step","tests.proof.version_15.jobs.square","adba8d0837ba8f4c",0,false],[2,1,1796645402.5551338,1,29],[1,2,"step","tests.proof.version_15.jobs.square","47864e503672f7f1",0,false],[2,2,1796645402.6690123,4,31],[7,5]],"epoch":159757708870849,"jobs_above":32,"is_over":true}}', '{"name":"squares","steps":[{"kind":"durable","work":[[["durable:squares","{}","default",1,10,"{\"tags\":{\"tenant\":7}}",0.0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1},"spends_from_parent":true,"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_signal_keys VALUES ('88d659a437c886adc85b6077e06ffcf0020c5ee6f2df1a58b374838fb5338d77', 1, 4566932353958770967);
INSERT INTO queuety_workflow_tags VALUES (1, 1, 'tenant=7');
INSERT INTO queuety_workflow_tags VALUES (2, 5, 'tenant=7');
