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
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1796645400.3025088, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the batch\"}","default",2,3,null,0,null,[],null,null,null,null,[]]]}', '{"priority":2}');
INSERT INTO queuety_controls VALUES ('hold', 'api', 1799237400077);
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_errors VALUES (1, 1, 1, 1796645400.0589223, 'WorkerLost', NULL, 'its worker, process 13714 on worker.example, fell silent for longer than stale_timeout', '');
INSERT INTO queuety_errors VALUES (2, 5, 1, 1796645400.1727786, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 46, in handle
    return super().handle()
           ^^^^^^^^^^^^^^^^
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 7, 1, 1796645400.1756227, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (4, 23, 1, 1796645400.199057, 'ZeroDivisionError', NULL, 'division by zero', 'Traceback (most recent call last):
  File "jobs.py", line 117, in invert
    return 1 / number
           ~~^~~~~~~~
ZeroDivisionError: division by zero
');
INSERT INTO queuety_errors VALUES (5, 25, 1, 1796645400.2047508, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (6, 56, 1, 1796645400.283798, 'ValueError', NULL, 'refused', 'Traceback (most recent call last):
  File "jobs.py", line 79, in refuse
    raise ValueError("refused")
ValueError: refused
');
INSERT INTO queuety_expiry_timers VALUES (10, 1796652600.0761175);
INSERT INTO queuety_expiry_timers VALUES (11, 1799237400.076925);
INSERT INTO queuety_form_receipts VALUES ('a form', 1, 1796645400.332715, '["/jobs","Cancelled 1 job.","good"]');
INSERT INTO queuety_gates VALUES ('window/1:api', 0, 9, NULL, 1796645410.178327, NULL);
INSERT INTO queuety_gates VALUES ('window/86400:shared', 2, 2, NULL, 1796731800.1588652, '{"default":[{"2":[0,2.9111716937361,1]},[]]}');
INSERT INTO queuety_gates VALUES ('~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', 0, NULL, NULL, 1796645430.1810856, NULL);
INSERT INTO queuety_gates VALUES ('~party:e836a2f1f9e452d630292689a59cc9f2', 0, NULL, 12, 1796645430.178327, NULL);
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
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1796645400.1504908, 2, 'tests.proof.version_15.jobs.Say', 2, 3, 0, 30, 1796644800.0498989, 1796645400.0589223, 1796645400.1480844, 1796645400.1504908, NULL, 3832694529632724, NULL, NULL, NULL, NULL, NULL, NULL, '"its worker was lost"', '{"text":"its worker was lost"}');
INSERT INTO queuety_jobs VALUES (2, 1, 'default', 1796731800.0633748, 2, 'invoice', 0, 3, 0, 132, 1796645400.0633748, 1796731800.0633748, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"tags":{"tenant":7,"request":"it''s \\ zażółć 🐘"}}', NULL, NULL, NULL, '{"tenant":7,"due":"2027-01-31","amounts":[{"$type":"Decimal","value":"1.10"},{"$type":"Decimal","value":"2"}],"notes":{"by":"post"}}');
INSERT INTO queuety_jobs VALUES (3, 1, 'default', 1796731800.0693526, 2, 'charge', 0, 3, 0, 218, 1796645400.0693526, 1796731800.0693526, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"unique_key":"2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a","encrypted":true}', NULL, NULL, NULL, '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNdOG6DsPXJqy-HqD5GKeYb8LmhBI9R4WeHiLMOu7sjjmcgAk7AO-7tVvehGk-143xQfICe_VivnyMICuiQ4TQJMlwqPcTOZCs7Vjcn2dwrssxbMB9Bx2xXjZWtPooCAADhRS","cipher":"fernet"}}');
INSERT INTO queuety_jobs VALUES (4, 5, 'default', 1796645400.1639097, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 29, 1796645400.0701325, 1796645400.0701325, 1796645400.1625926, 1796645400.1639097, NULL, 3832694529632724, NULL, NULL, NULL, '{"keep_for":7200.0}', NULL, NULL, '"kept for two hours"', '{"text":"kept for two hours"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1796731800.1727786, 2, 'tests.proof.version_15.jobs.Emit', 1, 3, 0, 19, 1796645400.071056, 1796731800.1727786, 1796645400.1687174, NULL, NULL, 3832694529632724, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0}}', NULL, NULL, NULL, '{"text":"emitting"}');
INSERT INTO queuety_jobs VALUES (6, 1, 'default', 1796731800.0724185, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.07176, 1796731800.0724185, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"debounce":{"keys":["debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616"],"wait":86400.0,"most":172800.0,"since":1796645400.07176}}', NULL, NULL, NULL, '{"text":"debounced"}');
INSERT INTO queuety_jobs VALUES (7, 8, 'default', 1796645400.1756227, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 21, 1796645400.0741546, 1796645400.0741546, 1796645400.1736197, 1796645400.1756227, NULL, 3832694529632724, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 1"}');
INSERT INTO queuety_jobs VALUES (8, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645400.075543, 1796645400.075543, NULL, NULL, NULL, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 2"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645400.075543, 1796645400.075543, NULL, NULL, NULL, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 3"}');
INSERT INTO queuety_jobs VALUES (10, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.0761175, 1796645400.0761175, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"expires_after":7200.0}', NULL, NULL, NULL, '{"text":"expires"}');
INSERT INTO queuety_jobs VALUES (11, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645400.076925, 1796645400.076925, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"expires_after":2592000.0}', NULL, NULL, NULL, '{"text":"expires later"}');
INSERT INTO queuety_jobs VALUES (12, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.0788226, 1796645400.0788226, NULL, NULL, NULL, NULL, 'window/1:api', NULL, NULL, '{"rate_limits":[[9,1.0,"api"],[99,86400.0,null]],"concurrency_limits":[["a",1],["b",2]]}', NULL, NULL, NULL, '{"text":"on hold"}');
INSERT INTO queuety_jobs VALUES (13, 5, 'default', 1796645400.158768, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645400.0793564, 1796645400.0793564, 1796645400.1569378, 1796645400.158768, NULL, 3832694529632724, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, '"limited x"', '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (14, 3, 'default', 2.4992459133894, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.0798285, 1796645400.0798285, NULL, NULL, NULL, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, NULL, '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1796645400.1616287, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645400.0802715, 1796645400.0802715, 1796645400.1600742, 1796645400.1616287, NULL, 3832694529632724, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, '"limited y"', '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (16, 3, 'default', 2.9111716937361, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.0807254, 1796645400.0807254, NULL, NULL, NULL, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, NULL, '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (17, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645400.0816422, 1796645400.0816422, NULL, NULL, NULL, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 1"}');
INSERT INTO queuety_jobs VALUES (18, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645400.0816422, 1796645400.0816422, NULL, NULL, NULL, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 2"}');
INSERT INTO queuety_jobs VALUES (22, 5, 'default', 1796645400.1969602, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 47, 1796645400.109225, 1796645400.109225, 1796645400.1935751, 1796645400.1969602, NULL, 3832694529632724, NULL, 'workflow:4', '164239712049264:0', NULL, NULL, NULL, '0.5', '{"workflow":4,"round":164239712049264,"item":2}');
INSERT INTO queuety_jobs VALUES (23, 8, 'default', 1796645400.199057, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 47, 1796645400.109225, 1796645400.109225, 1796645400.1975896, 1796645400.199057, NULL, 3832694529632724, NULL, 'workflow:4', '164239712049264:1', NULL, NULL, NULL, NULL, '{"workflow":4,"round":164239712049264,"item":0}');
INSERT INTO queuety_jobs VALUES (25, 8, 'default', 1796645400.2047508, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 23, 1796645400.1933055, 1796645400.1933055, 1796645400.202886, 1796645400.2047508, NULL, 3832694529632724, NULL, 'workflow:3', 'step:0', NULL, NULL, NULL, NULL, '{"text":"step, failed"}');
INSERT INTO queuety_jobs VALUES (26, 5, 'default', 1796645400.2083158, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2025657, 1796645400.2025657, 1796645400.205296, 1796645400.2083158, NULL, 3832694529632724, NULL, 'workflow:5', 'step:0', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (29, 5, 'default', 1796645400.2163746, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2134612, 1796645400.2134612, 1796645400.2147484, 1796645400.2163746, NULL, 3832694529632724, NULL, 'workflow:5', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (31, 5, 'default', 1796645400.2221391, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2192526, 1796645400.2192526, 1796645400.2204857, 1796645400.2221391, NULL, 3832694529632724, NULL, 'workflow:5', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (34, 5, 'default', 1796645400.2333488, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2314637, 1796645400.2333488, NULL, 3832694529632724, NULL, 'workflow:1', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (35, 5, 'default', 1796645400.2364945, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.234273, 1796645400.2364945, NULL, 3832694529632724, NULL, 'workflow:1', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (36, 5, 'default', 1796645400.23876, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.236924, 1796645400.23876, NULL, 3832694529632724, NULL, 'workflow:1', 'step:3', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (37, 5, 'default', 1796645400.2409837, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.239185, 1796645400.2409837, NULL, 3832694529632724, NULL, 'workflow:1', 'step:4', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (38, 5, 'default', 1796645400.2431602, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2414067, 1796645400.2431602, NULL, 3832694529632724, NULL, 'workflow:1', 'step:5', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (39, 5, 'default', 1796645400.2452989, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2435565, 1796645400.2452989, NULL, 3832694529632724, NULL, 'workflow:1', 'step:6', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (40, 5, 'default', 1796645400.2474675, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.245694, 1796645400.2474675, NULL, 3832694529632724, NULL, 'workflow:1', 'step:7', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (41, 5, 'default', 1796645400.2496612, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2478628, 1796645400.2496612, NULL, 3832694529632724, NULL, 'workflow:1', 'step:8', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (42, 5, 'default', 1796645400.2517736, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2500703, 1796645400.2517736, NULL, 3832694529632724, NULL, 'workflow:1', 'step:9', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (43, 5, 'default', 1796645400.2539527, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.252185, 1796645400.2539527, NULL, 3832694529632724, NULL, 'workflow:1', 'step:10', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (44, 5, 'default', 1796645400.2560835, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2543633, 1796645400.2560835, NULL, 3832694529632724, NULL, 'workflow:1', 'step:11', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (45, 5, 'default', 1796645400.2582598, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2564828, 1796645400.2582598, NULL, 3832694529632724, NULL, 'workflow:1', 'step:12', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (46, 5, 'default', 1796645400.2603526, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.258665, 1796645400.2603526, NULL, 3832694529632724, NULL, 'workflow:1', 'step:13', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (47, 5, 'default', 1796645400.26252, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.260769, 1796645400.26252, NULL, 3832694529632724, NULL, 'workflow:1', 'step:14', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (48, 5, 'default', 1796645400.2646327, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2629144, 1796645400.2646327, NULL, 3832694529632724, NULL, 'workflow:1', 'step:15', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (49, 5, 'default', 1796645400.2667713, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2650769, 1796645400.2667713, NULL, 3832694529632724, NULL, 'workflow:1', 'step:16', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (50, 5, 'default', 1796645400.268923, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.267183, 1796645400.268923, NULL, 3832694529632724, NULL, 'workflow:1', 'step:17', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (51, 5, 'default', 1796645400.2710474, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2693374, 1796645400.2710474, NULL, 3832694529632724, NULL, 'workflow:1', 'step:18', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (52, 5, 'default', 1796645400.273168, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2714534, 1796645400.273168, NULL, 3832694529632724, NULL, 'workflow:1', 'step:19', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (53, 5, 'default', 1796645400.2752275, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.2293837, 1796645400.2293837, 1796645400.2735605, 1796645400.2752275, NULL, 3832694529632724, NULL, 'workflow:1', 'step:20', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (56, 8, 'default', 1796645400.283798, 2, 'call:tests.proof.version_15.jobs.refuse', 1, 1, 0, 2, 1796645400.2807732, 1796645400.2807732, 1796645400.282289, 1796645400.283798, NULL, 3832694529632724, NULL, 'workflow:1', 'caught', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (59, 5, 'default', 1796645400.3120196, 1, 'tests.proof.version_15.jobs.AddMember', 1, 3, 0, 25, 1796645400.3025088, 1796645400.3025088, 1796645400.3082342, 1796645400.3120196, NULL, 2010334670745246, NULL, 'batch:1', NULL, NULL, NULL, NULL, '"member, adding"', '{"text":"member, adding"}');
INSERT INTO queuety_jobs VALUES (60, 1, 'default', 1796731800.3104136, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645400.3104136, 1796731800.3104136, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, added"}');
INSERT INTO queuety_jobs VALUES (61, 0, 'default', 1.0, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 34, 1796645400.324316, 1796645400.324316, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, not yet counted"}');
INSERT INTO queuety_jobs VALUES (62, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.3249302, 1796645400.3249302, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 0"}');
INSERT INTO queuety_jobs VALUES (63, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.3254843, 1796645400.3254843, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 1"}');
INSERT INTO queuety_jobs VALUES (64, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.3259232, 1796645400.3259232, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 2"}');
INSERT INTO queuety_jobs VALUES (65, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.3263514, 1796645400.3263514, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 3"}');
INSERT INTO queuety_jobs VALUES (66, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.326772, 1796645400.326772, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 0"}');
INSERT INTO queuety_jobs VALUES (67, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.3271983, 1796645400.3271983, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 1"}');
INSERT INTO queuety_jobs VALUES (68, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.3276143, 1796645400.3276143, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 2"}');
INSERT INTO queuety_jobs VALUES (69, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.3280213, 1796645400.3280213, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 3"}');
INSERT INTO queuety_lost_workers VALUES (1, 'worker.example', 13714, 1796644800.0556796);
INSERT INTO queuety_permits VALUES (1, 'window/86400:shared', NULL, 1, 86400.0, 1796731800.1588652);
INSERT INTO queuety_permits VALUES (2, 'window/86400:shared', NULL, 1, 86400.0, 1796731800.1617193);
INSERT INTO queuety_purge_timers VALUES (4, 1796652600.1639097);
INSERT INTO queuety_rollups VALUES (29944090, 1349795177286238118, 'default', 'tests.proof.version_15.jobs.Say', 0, 1, 0.0008301734924316406, 0.0008301734924316406, 0.0, '{"-81":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'call:tests.proof.version_15.jobs.refuse', 0, 1, 6.558299992320826e-05, 6.558299992320826e-05, 0.0014452934265136719, '{"-111":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'call:tests.proof.version_15.jobs.square', 23, 0, 0.001348576000509638, 0.0001592680000612745, 0.47841382026672363, '{"-100":1,"-112":3,"-109":2,"-107":1,"-110":1,"-114":4,"-115":11}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'durable:booking', 1, 0, 0.0002939200003311271, 0.0002939200003311271, 0.08357453346252441, '{"-93":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'durable:report', 6, 0, 0.005443154001113726, 0.003212305000033666, 0.13175606727600098, '{"-66":1,"-79":1,"-99":1,"-83":1,"-102":1,"-103":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'durable:squares', 4, 0, 0.0011315200003991777, 0.0006287880000854784, 0.018587589263916016, '{"-85":1,"-100":3}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'durable:stumble', 2, 0, 0.0009795049995773297, 0.0006654569997408544, 0.0898277759552002, '{"-93":1,"-84":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'step:tests.proof.version_15.jobs.invert', 1, 1, 0.0022217209998416365, 0.0021810049997839087, 0.17258572578430176, '{"-70":1,"-116":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'tests.proof.version_15.jobs.Emit', 0, 1, 0.00026978500000041095, 0.00026978500000041095, 0.09757208824157715, '{"-94":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'tests.proof.version_15.jobs.FailOnce', 0, 2, 0.00023424800019711256, 0.00019887200005541672, 0.10845947265625, '{"-98":1,"-118":1}');
INSERT INTO queuety_rollups VALUES (29944090, 2331120129831681272, 'default', 'tests.proof.version_15.jobs.Say', 4, 0, 0.0002873300004466728, 0.00012682800024776952, 0.33110713958740234, '{"-110":1,"-103":1,"-113":1,"-117":1}');
INSERT INTO queuety_rollups VALUES (29944090, 3811260937632061289, 'default', 'tests.proof.version_15.jobs.AddMember', 1, 0, 0.002491254999767989, 0.002491254999767989, 0.005606174468994141, '{"-69":1}');
INSERT INTO queuety_schedules VALUES ('paused', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow"}', 1796645400.3291535, NULL, NULL, NULL, '["tests.proof.version_15.jobs.Say","{\"text\":\"scheduled\"}","default",1,3,"{\"expires_after\":86400.0,\"tags\":{\"tenant\":9}}",0,null,[],null,null,null,null,[]]', 1796645400.3309116);
INSERT INTO queuety_schedules VALUES ('starts a run', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow","starts_run":true}', 1796645400.3322408, NULL, NULL, NULL, '["workflow:squares","{\"state\":{\"count\":0},\"plan\":{\"name\":\"squares\",\"steps\":[{\"kind\":\"durable\",\"work\":[[[\"durable:squares\",\"{}\",\"default\",1,10,null,0,null,[],null,null,null,null,[]],0]]}],\"version\":1}}","default",1,3,null,0,null,[],null,null,null,null,[]]', NULL);
INSERT INTO queuety_sequence_heads VALUES ('account', 7);
INSERT INTO queuety_sequence_members VALUES (7, 'account', 7, 0);
INSERT INTO queuety_sequence_members VALUES (8, 'account', 8, 0);
INSERT INTO queuety_sequence_members VALUES (9, 'account', 9, 0);
INSERT INTO queuety_stream_pages VALUES (-5, 1, 26, 1780142869608812754, 1, 1, 'square', '0');
INSERT INTO queuety_stream_pages VALUES (-5, 2, 29, 3255528496588356918, 1, 1, 'square', '1');
INSERT INTO queuety_stream_pages VALUES (-5, 3, 31, 3144467541419181059, 1, 1, 'square', '2');
INSERT INTO queuety_stream_pages VALUES (-1, 1, 34, 14874321078902743, 1, 1, 'square', '100');
INSERT INTO queuety_stream_pages VALUES (-1, 2, 35, 2726606923794596703, 1, 1, 'square', '101');
INSERT INTO queuety_stream_pages VALUES (-1, 3, 36, 2504263674038510082, 1, 1, 'square', '102');
INSERT INTO queuety_stream_pages VALUES (-1, 4, 37, 2785983686635025777, 1, 1, 'square', '103');
INSERT INTO queuety_stream_pages VALUES (-1, 5, 38, 940016057829209374, 1, 1, 'square', '104');
INSERT INTO queuety_stream_pages VALUES (-1, 6, 39, 4217407696733870086, 1, 1, 'square', '105');
INSERT INTO queuety_stream_pages VALUES (-1, 7, 40, 1584749339204556493, 1, 1, 'square', '106');
INSERT INTO queuety_stream_pages VALUES (-1, 8, 41, 4591285184575338900, 1, 1, 'square', '107');
INSERT INTO queuety_stream_pages VALUES (-1, 9, 42, 3387901566849493701, 1, 1, 'square', '108');
INSERT INTO queuety_stream_pages VALUES (-1, 10, 43, 2030048675497220784, 1, 1, 'square', '109');
INSERT INTO queuety_stream_pages VALUES (-1, 11, 44, 3116882131601614862, 1, 1, 'square', '110');
INSERT INTO queuety_stream_pages VALUES (-1, 12, 45, 3179474940991106518, 1, 1, 'square', '111');
INSERT INTO queuety_stream_pages VALUES (-1, 13, 46, 618447421264754943, 1, 1, 'square', '112');
INSERT INTO queuety_stream_pages VALUES (-1, 14, 47, 3805083046789902832, 1, 1, 'square', '113');
INSERT INTO queuety_stream_pages VALUES (-1, 15, 48, 534562195816939554, 1, 1, 'square', '114');
INSERT INTO queuety_stream_pages VALUES (-1, 16, 49, 3958141187686165090, 1, 1, 'square', '115');
INSERT INTO queuety_stream_pages VALUES (-1, 17, 50, 3610965034986076933, 1, 1, 'square', '116');
INSERT INTO queuety_stream_pages VALUES (-1, 18, 51, 4298394916695168451, 1, 1, 'square', '117');
INSERT INTO queuety_stream_pages VALUES (-1, 19, 52, 2408862414972175651, 1, 1, 'square', '118');
INSERT INTO queuety_stream_pages VALUES (-1, 20, 53, 1842230655775522523, 1, 1, 'square', '119');
INSERT INTO queuety_stream_pages VALUES (5, 1, 5, 3730945087421319589, 1, 1, NULL, '{"attempt":1}');
INSERT INTO queuety_streams VALUES (-5, 3, NULL);
INSERT INTO queuety_streams VALUES (-1, 20, NULL);
INSERT INTO queuety_streams VALUES (5, 1, NULL);
INSERT INTO queuety_turns VALUES ('default', '{"2":[0,2.0,1]}');
INSERT INTO queuety_unique_keys VALUES ('2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a', 3);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616', 6);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616/claim', 6);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1796645400.098628, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1796645400.104638, 'signal_received', NULL, NULL, 'draft
"first"');
INSERT INTO queuety_workflow_events VALUES (3, 2, 1796645400.1055932, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 3, 1796645400.106554, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (5, 4, 1796645400.109225, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 4, 1796645400.109225, 'step_started', 'invert', NULL, 'waits for 2');
INSERT INTO queuety_workflow_events VALUES (7, 5, 1796645400.1880665, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (8, 1, 1796645400.1880665, 'step_started', 'squares', NULL, 'run 5');
INSERT INTO queuety_workflow_events VALUES (9, 2, 1796645400.1913645, 'step_started', 'sleep', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (10, 3, 1796645400.1933055, 'step_started', 'FailOnce', 25, NULL);
INSERT INTO queuety_workflow_events VALUES (11, 4, 1796645400.199057, 'item_failed', 'invert', 23, 'item 1: ZeroDivisionError: division by zero');
INSERT INTO queuety_workflow_events VALUES (12, 4, 1796645400.199057, 'step_completed', 'invert', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (13, 4, 1796645400.199057, 'step_started', 'approve', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (14, 5, 1796645400.2025657, 'step_started', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (15, 3, 1796645400.2047508, 'step_failed', 'FailOnce', 25, 'RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (16, 5, 1796645400.2083158, 'step_completed', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (17, 3, 1796645400.2117014, 'failed', 'FailOnce', 25, 'step ''FailOnce'': RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (18, 5, 1796645400.2134612, 'step_started', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (19, 5, 1796645400.2163746, 'step_completed', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (20, 5, 1796645400.2192526, 'step_started', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (21, 5, 1796645400.2221391, 'step_completed', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (22, 5, 1796645400.2251031, 'completed', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (23, 1, 1796645400.2251031, 'step_completed', 'squares', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (24, 1, 1796645400.2293837, 'step_started', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (25, 1, 1796645400.2293837, 'step_started', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (26, 1, 1796645400.2293837, 'step_started', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (27, 1, 1796645400.2293837, 'step_started', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (28, 1, 1796645400.2293837, 'step_started', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (29, 1, 1796645400.2293837, 'step_started', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (30, 1, 1796645400.2293837, 'step_started', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (31, 1, 1796645400.2293837, 'step_started', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (32, 1, 1796645400.2293837, 'step_started', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (33, 1, 1796645400.2293837, 'step_started', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (34, 1, 1796645400.2293837, 'step_started', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (35, 1, 1796645400.2293837, 'step_started', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (36, 1, 1796645400.2293837, 'step_started', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (37, 1, 1796645400.2293837, 'step_started', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (38, 1, 1796645400.2293837, 'step_started', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (39, 1, 1796645400.2293837, 'step_started', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (40, 1, 1796645400.2293837, 'step_started', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (41, 1, 1796645400.2293837, 'step_started', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (42, 1, 1796645400.2293837, 'step_started', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (43, 1, 1796645400.2293837, 'step_started', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (44, 1, 1796645400.2333488, 'step_completed', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (45, 1, 1796645400.2364945, 'step_completed', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (46, 1, 1796645400.23876, 'step_completed', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (47, 1, 1796645400.2409837, 'step_completed', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (48, 1, 1796645400.2431602, 'step_completed', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (49, 1, 1796645400.2452989, 'step_completed', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (50, 1, 1796645400.2474675, 'step_completed', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (51, 1, 1796645400.2496612, 'step_completed', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (52, 1, 1796645400.2517736, 'step_completed', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (53, 1, 1796645400.2539527, 'step_completed', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (54, 1, 1796645400.2560835, 'step_completed', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (55, 1, 1796645400.2582598, 'step_completed', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (56, 1, 1796645400.2603526, 'step_completed', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (57, 1, 1796645400.26252, 'step_completed', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (58, 1, 1796645400.2646327, 'step_completed', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (59, 1, 1796645400.2667713, 'step_completed', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (60, 1, 1796645400.268923, 'step_completed', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (61, 1, 1796645400.2710474, 'step_completed', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (62, 1, 1796645400.273168, 'step_completed', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (63, 1, 1796645400.2752275, 'step_completed', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (64, 1, 1796645400.2807732, 'step_started', 'refuse', 56, NULL);
INSERT INTO queuety_workflow_events VALUES (65, 1, 1796645400.283798, 'step_failed', 'refuse', 56, 'ValueError: refused');
INSERT INTO queuety_workflow_events VALUES (66, 1, 1796645400.2879117, 'step_started', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (67, 1, 1796645400.2879117, 'step_completed', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (68, 1, 1796645400.2911224, 'step_started', 'approve, reject', NULL, NULL);
INSERT INTO queuety_workflow_histories VALUES (1, 1, 24, '[[0,1796645400.098628,"4381ce6e2dbaec9076402a94"],[1,0,"call","squares","e25457b779c33c0a",5,false],[2,0,1796645400.2251031,5,0],[1,1,"step","tests.proof.version_15.jobs.square","120d7cdb18dcdbfd",0,false],[1,2,"step","tests.proof.version_15.jobs.square","daf4bcf00bfb2c2b",0,false],[1,3,"step","tests.proof.version_15.jobs.square","bdea5cef32db02b9",0,false],[1,4,"step","tests.proof.version_15.jobs.square","c21137336cf11294",0,false],[1,5,"step","tests.proof.version_15.jobs.square","b2cce4866a46d0cf",0,false],[1,6,"step","tests.proof.version_15.jobs.square","357064ebd8f81ac1",0,false],[1,7,"step","tests.proof.version_15.jobs.square","ea5f7c7fe106353f",0,false],[1,8,"step","tests.proof.version_15.jobs.square","a4cc47806eab82c0",0,false],[1,9,"step","tests.proof.version_15.jobs.square","e85995a640ff53c3",0,false],[1,10,"step","tests.proof.version_15.jobs.square","8d846fbaf97e6dff",0,false],[1,11,"step","tests.proof.version_15.jobs.square","eeed0034553c54ab",0,false],[1,12,"step","tests.proof.version_15.jobs.square","33b92d5ba1539658",0,false],[1,13,"step","tests.proof.version_15.jobs.square","6cda95367f356b3e",0,false],[1,14,"step","tests.proof.version_15.jobs.square","e1a585a03b5e0bf8",0,false],[1,15,"step","tests.proof.version_15.jobs.square","4145e6d0db71d06b",0,false],[1,16,"step","tests.proof.version_15.jobs.square","e0c313629380eafe",0,false],[1,17,"step","tests.proof.version_15.jobs.square","8de63394734966a4",0,false],[1,18,"step","tests.proof.version_15.jobs.square","b76a115646e80a24",0,false],[1,19,"step","tests.proof.version_15.jobs.square","8e08a199a63beb5e",0,false],[1,20,"step","tests.proof.version_15.jobs.square","3acf4748077ee659",0,false],[2,1,1796645400.2333488,10000,34]]');
INSERT INTO queuety_workflow_keys VALUES ('2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1);
INSERT INTO queuety_workflow_runs VALUES (1, 'report', 'waiting', NULL, NULL, '2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1796645400.098628, NULL, NULL, 1799237400.2911224, 2600, '{"phase":1,"round":{"child":5},"used":{"cost_units":25,"transitions":24,"started_workflows":1,"for_each_items":20},"durable":{"length":48,"recent":[[2,2,1796645400.2364945,10201,35],[2,3,1796645400.23876,10404,36],[2,4,1796645400.2409837,10609,37],[2,5,1796645400.2431602,10816,38],[2,6,1796645400.2452989,11025,39],[2,7,1796645400.2474675,11236,40],[2,8,1796645400.2496612,11449,41],[2,9,1796645400.2517736,11664,42],[2,10,1796645400.2539527,11881,43],[2,11,1796645400.2560835,12100,44],[2,12,1796645400.2582598,12321,45],[2,13,1796645400.2603526,12544,46],[2,14,1796645400.26252,12769,47],[2,15,1796645400.2646327,12996,48],[2,16,1796645400.2667713,13225,49],[2,17,1796645400.268923,13456,50],[2,18,1796645400.2710474,13689,51],[2,19,1796645400.273168,13924,52],[2,20,1796645400.2752275,14161,53],[1,21,"step","tests.proof.version_15.jobs.refuse","01e7b720ff566d53",0,false],[3,21,1796645400.283798,"ValueError","refused",56],[1,22,"wait_for_signal","draft","",0,false],[2,22,1796645400.2879117,["draft","first"],0],[1,23,"wait_for_signal","approve, reject","",0,false]],"epoch":199974740193705,"step":"approve, reject","waits":[[23,"approve, reject",["approve","reject"],1799237400.2911224]],"jobs_above":58}}', '{"name":"report","steps":[{"kind":"durable","work":[[["durable:report","{}","default",1,10,"{\"tags\":{\"tenant\":7}}",0,null,[],null,null,null,null,[]],0]],"share_budget":true}],"budgets":{"cost_units":100},"version":2,"step_options":{"max_attempts":1},"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the report\"}","default",1,3,"{\"tags\":{\"tenant\":7}}",0,null,[],null,null,null,null,[]]]},"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_runs VALUES (2, 'booking', 'waiting', NULL, NULL, NULL, 1796645400.1055932, NULL, NULL, 1828181400.1913645, 294, '{"phase":1,"round":{},"used":{"cost_units":0,"transitions":1,"started_workflows":0,"for_each_items":0},"durable":{"length":2,"recent":[[0,1796645400.1055932,"27148030218edbd8e7bcc627"],[1,0,"sleep","","",0,false]],"epoch":110878313212246,"step":"sleep","waits":[[0,"sleep",[],1828181400.1913645]],"jobs_above":20}}', '{"name":"booking","steps":[{"kind":"durable","work":[[["durable:booking","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"hooks":{"on_cancel":[["tests.proof.version_15.jobs.Say","{\"text\":\"booking cancelled\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNdOGMzMBjNUviAOYsh5jLBAs3x3MZtIzZs6hJB_h0fcdJGz9lPCO7Adj9nYC6SYQD68H0179nMbN9zueUoh2oomM9c3iPzIW-fif3t7M2hIP-aJIf8N9Oy8aK0dc4rypLDHQ","cipher":"fernet"}}');
INSERT INTO queuety_workflow_runs VALUES (3, 'stumble', 'failed', NULL, NULL, NULL, 1796645400.106554, 1796645400.2117014, NULL, NULL, 196, '{"phase":2,"round":{"job_id":25},"used":{"cost_units":1,"transitions":1,"started_workflows":0,"for_each_items":0},"error":"step ''FailOnce'': RuntimeError: the first attempt fails","durable":{"length":3,"recent":[[0,1796645400.106554,"ae7edd9b112f656c56c4c9f0"],[1,0,"step","tests.proof.version_15.jobs.FailOnce","fd34ae941f441e5a",0,false],[3,0,1796645400.2047508,"RuntimeError","the first attempt fails",25]],"epoch":83022586250788,"has_news":true,"step":"FailOnce","stopped_at":0,"failures":{"0":[2,25,0]},"jobs_above":27,"raised":["RuntimeError","the first attempt fails"]}}', '{"name":"stumble","steps":[{"kind":"durable","work":[[["durable:stumble","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1}}', '{}');
INSERT INTO queuety_workflow_runs VALUES (4, 'inverses', 'waiting', NULL, NULL, NULL, 1796645400.109225, NULL, NULL, 1796731800.199057, 138, '{"position":1,"phase":1,"round":{"wake_at":1796731800.199057},"used":{"cost_units":2,"for_each_items":2,"transitions":2},"completed":[0]}', '{"name":"inverses","steps":[{"kind":"for_each","name":"invert","work":[[["step:tests.proof.version_15.jobs.invert","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]],"key":"numbers","result_key":"inverses","settles":true},{"kind":"wait_for_signal","name":"approve","result_key":"signal","seconds":86400.0,"signal":"approve","any_of":["approve","reject"],"on_timeout":"late"},{"kind":"then","name":"late","work":[[["step:tests.proof.version_15.jobs.note_timeout","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]]}],"version":3,"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\"text\":\"after the inverses\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"numbers":[2,0],"inverses":[{"value":0.5,"error":null},{"value":null,"error":{"type":"ZeroDivisionError","message":"division by zero"}}]}');
INSERT INTO queuety_workflow_runs VALUES (5, 'squares', 'completed', 1, 1, NULL, 1796645400.1880665, 1796645400.2251031, 1796645400.2251031, NULL, 380, '{"phase":1,"round":{},"used":{"cost_units":3,"transitions":3,"started_workflows":0,"for_each_items":0},"awaited_by":1,"durable":{"length":8,"recent":[[0,1796645400.1880665,"8931c4c3113ecea87aeb7955"],[1,0,"step","tests.proof.version_15.jobs.square","30b230278f74b3b1",0,false],[2,0,1796645400.2083158,0,26],[1,1,"step","tests.proof.version_15.jobs.square","adba8d0837ba8f4c",0,false],[2,1,1796645400.2163746,1,29],[1,2,"step","tests.proof.version_15.jobs.square","47864e503672f7f1",0,false],[2,2,1796645400.2221391,4,31],[7,5]],"epoch":228622274436509,"jobs_above":32,"is_over":true}}', '{"name":"squares","steps":[{"kind":"durable","work":[[["durable:squares","{}","default",1,10,"{\"tags\":{\"tenant\":7}}",0.0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1},"spends_from_parent":true,"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_signal_keys VALUES ('88d659a437c886adc85b6077e06ffcf0020c5ee6f2df1a58b374838fb5338d77', 1, 889139158069284070);
INSERT INTO queuety_workflow_tags VALUES (1, 1, 'tenant=7');
INSERT INTO queuety_workflow_tags VALUES (2, 5, 'tenant=7');
