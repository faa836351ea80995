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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_batches_settled ON queuety_batches (settled_at);
CREATE TABLE IF NOT EXISTS queuety_controls (
    kind VARCHAR(191) NOT NULL,
    name VARCHAR(255) NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (kind, name)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_edges (
    id BIGINT NOT NULL AUTO_INCREMENT,
    parent_id BIGINT NOT NULL,
    child_id BIGINT NOT NULL,
    met SMALLINT NOT NULL,
    unlinked SMALLINT,
    PRIMARY KEY (id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_errors_job ON queuety_errors (job_id);
CREATE TABLE IF NOT EXISTS queuety_gates (
    gate VARCHAR(255) NOT NULL,
    used BIGINT NOT NULL,
    capacity BIGINT,
    scout BIGINT,
    wake_at DOUBLE NOT NULL,
    PRIMARY KEY (gate)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_schedules (
    name VARCHAR(191) NOT NULL,
    timing LONGTEXT NOT NULL,
    counted_from DOUBLE NOT NULL,
    declared_until DOUBLE,
    last_run_at DOUBLE,
    last_job_id BIGINT,
    job LONGTEXT NOT NULL,
    PRIMARY KEY (name)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_schema (
    version INTEGER NOT NULL,
    PRIMARY KEY (version)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_unique_keys (
    digest VARCHAR(191) NOT NULL,
    job_id BIGINT NOT NULL,
    PRIMARY KEY (digest)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_workflow_events (
    id BIGINT NOT NULL AUTO_INCREMENT,
    run_id BIGINT NOT NULL,
    at DOUBLE NOT NULL,
    type VARCHAR(191) NOT NULL,
    step VARCHAR(191),
    job_id BIGINT,
    detail LONGTEXT,
    PRIMARY KEY (id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_events_run ON queuety_workflow_events (run_id, id);
CREATE TABLE IF NOT EXISTS queuety_workflow_keys (
    digest VARCHAR(191) NOT NULL,
    run_id BIGINT NOT NULL,
    PRIMARY KEY (digest)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_workflow_outputs (
    id BIGINT NOT NULL AUTO_INCREMENT,
    run_id BIGINT NOT NULL,
    entries LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_signals_run ON queuety_workflow_signals (run_id, name, id);
CREATE INDEX queuety_workflow_signals_unheard ON queuety_workflow_signals (unheard);
CREATE TABLE IF NOT EXISTS queuety_workflow_states (
    run_id BIGINT NOT NULL,
    state LONGTEXT NOT NULL,
    PRIMARY KEY (run_id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_workflow_undos (
    id BIGINT NOT NULL AUTO_INCREMENT,
    run_id BIGINT NOT NULL,
    step_number INTEGER NOT NULL,
    output LONGTEXT NOT NULL,
    PRIMARY KEY (id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_undos_run ON queuety_workflow_undos (run_id, id);
INSERT INTO queuety_schema (version) VALUES (1);
CREATE TABLE IF NOT EXISTS queuety_migrations (
	name VARCHAR(191) NOT NULL,
	phase VARCHAR(191) NOT NULL,
	PRIMARY KEY (name, phase)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
ALTER TABLE queuety_workers ADD COLUMN `release` VARCHAR(191), ALGORITHM=INSTANT;
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v002_worker_release', 'tables');
ALTER TABLE queuety_workers ADD COLUMN overdue_at DOUBLE, ALGORITHM=INSTANT;
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v003_overdue_workers', 'tables');
ALTER TABLE queuety_schedules ADD COLUMN paused_at DOUBLE, ALGORITHM=INSTANT;
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v004_schedule_pauses', 'tables');
ALTER TABLE queuety_batches ADD COLUMN options LONGTEXT, ALGORITHM=INSTANT;
CREATE TABLE IF NOT EXISTS queuety_batch_additions (
	id BIGINT NOT NULL AUTO_INCREMENT,
	batch_id BIGINT NOT NULL,
	members INTEGER NOT NULL,
	PRIMARY KEY (id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_batch_additions_batch ON queuety_batch_additions (batch_id);
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v005_batch_additions', 'tables');
CREATE TABLE IF NOT EXISTS queuety_workflow_histories (
	id BIGINT NOT NULL AUTO_INCREMENT,
	run_id BIGINT NOT NULL,
	upto INTEGER NOT NULL,
	entries LONGTEXT NOT NULL,
	PRIMARY KEY (id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_histories_run ON queuety_workflow_histories (run_id, upto);
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v006_workflow_histories', 'tables');
CREATE TABLE IF NOT EXISTS queuety_job_tags (
	tag VARCHAR(255) NOT NULL,
	job_id BIGINT NOT NULL,
	PRIMARY KEY (tag, job_id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v007_tags', 'tables');
CREATE TABLE IF NOT EXISTS queuety_turns (
	queue VARCHAR(191) NOT NULL,
	cursors LONGTEXT NOT NULL,
	PRIMARY KEY (queue)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
ALTER TABLE queuety_gates ADD COLUMN turns LONGTEXT, ALGORITHM=INSTANT;
ALTER TABLE queuety_workers ADD COLUMN queue_order VARCHAR(191), ALGORITHM=INSTANT;
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v008_fairness', 'tables');
CREATE INDEX queuety_jobs_held_lanes ON queuety_jobs (held_by, queue, sort_key, id);
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v008_fairness', 'indexes');
CREATE TABLE IF NOT EXISTS queuety_sequence_members (
	job_id BIGINT NOT NULL,
	sequence_key VARCHAR(255) NOT NULL,
	place BIGINT NOT NULL,
	rejoined BIGINT NOT NULL,
	PRIMARY KEY (job_id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_sequence_members_order ON queuety_sequence_members (sequence_key, place, rejoined, job_id);
CREATE TABLE IF NOT EXISTS queuety_sequence_heads (
	sequence_key VARCHAR(255) NOT NULL,
	job_id BIGINT NOT NULL,
	PRIMARY KEY (sequence_key)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v009_sequences', 'tables');
CREATE TABLE IF NOT EXISTS queuety_expiry_timers (
	job_id BIGINT NOT NULL,
	due_at DOUBLE NOT NULL,
	PRIMARY KEY (job_id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_expiry_timers_due ON queuety_expiry_timers (due_at);
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v010_expiry', 'tables');
CREATE TABLE IF NOT EXISTS queuety_purge_timers (
	job_id BIGINT NOT NULL,
	due_at DOUBLE NOT NULL,
	PRIMARY KEY (job_id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_purge_timers_due ON queuety_purge_timers (due_at);
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v011_purge_timers', 'tables');
CREATE TABLE IF NOT EXISTS queuety_workflow_signal_keys (
	digest VARCHAR(191) NOT NULL,
	run_id BIGINT NOT NULL,
	token BIGINT NOT NULL,
	PRIMARY KEY (digest)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_signal_keys_run ON queuety_workflow_signal_keys (run_id);
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v012_signal_keys', 'tables');
CREATE TABLE IF NOT EXISTS queuety_streams (
	stream BIGINT NOT NULL,
	last_id BIGINT NOT NULL,
	ownerless SMALLINT,
	PRIMARY KEY (stream)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_streams_ownerless ON queuety_streams (ownerless);
CREATE TABLE IF NOT EXISTS queuety_stream_pages (
	stream BIGINT NOT NULL,
	last_id BIGINT NOT NULL,
	job_id BIGINT NOT NULL,
	claim BIGINT NOT NULL,
	attempt INTEGER NOT NULL,
	upto BIGINT NOT NULL,
	step VARCHAR(191),
	entries LONGTEXT NOT NULL,
	PRIMARY KEY (stream, last_id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_stream_pages_job ON queuety_stream_pages (job_id, last_id);
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v013_streams', 'tables');
CREATE TABLE IF NOT EXISTS queuety_workflow_tags (
	id BIGINT NOT NULL AUTO_INCREMENT,
	run_id BIGINT NOT NULL,
	tag VARCHAR(255) NOT NULL,
	PRIMARY KEY (id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_tags_run ON queuety_workflow_tags (run_id);
CREATE INDEX queuety_workflow_tags_tag ON queuety_workflow_tags (tag, run_id);
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v014_workflow_tags', 'tables');
CREATE TABLE IF NOT EXISTS queuety_lost_workers (
	id BIGINT NOT NULL,
	host VARCHAR(255) NOT NULL,
	pid INTEGER NOT NULL,
	seen_at DOUBLE NOT NULL,
	PRIMARY KEY (id)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_form_receipts (
	digest VARCHAR(191) NOT NULL,
	sender BIGINT NOT NULL,
	sent_at DOUBLE NOT NULL,
	outcome LONGTEXT,
	PRIMARY KEY (digest)
) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
INSERT IGNORE INTO queuety_migrations (name, phase) VALUES ('v015_dashboard', 'tables');
INSERT INTO queuety_batch_additions VALUES (2, 1, 1);
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1796645400.5762808, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_15.jobs.Say","{\\"text\\":\\"after the batch\\"}","default",2,3,null,0,null,[],null,null,null,null,[]]]}', '{"priority":2}');
INSERT INTO queuety_controls VALUES ('hold', 'api', 1799237400225);
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_errors VALUES (1, 1, 1, 1796645400.204341, 'WorkerLost', NULL, 'its worker, process 13714 on worker.example, fell silent for longer than stale_timeout', '');
INSERT INTO queuety_errors VALUES (2, 5, 1, 1796645400.3109238, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 46, in handle
    return super().handle()
           ^^^^^^^^^^^^^^^^
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 7, 1, 1796645400.316907, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (4, 23, 1, 1796645400.360822, 'ZeroDivisionError', NULL, 'division by zero', 'Traceback (most recent call last):
  File "jobs.py", line 117, in invert
    return 1 / number
           ~~^~~~~~~~
ZeroDivisionError: division by zero
');
INSERT INTO queuety_errors VALUES (5, 25, 1, 1796645400.373231, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (6, 56, 1, 1796645400.549846, 'ValueError', NULL, 'refused', 'Traceback (most recent call last):
  File "jobs.py", line 79, in refuse
    raise ValueError("refused")
ValueError: refused
');
INSERT INTO queuety_expiry_timers VALUES (10, 1796652600.2223918);
INSERT INTO queuety_expiry_timers VALUES (11, 1799237400.223675);
INSERT INTO queuety_form_receipts VALUES ('a form', 1, 1796645400.6162438, '["/jobs","Cancelled 1 job.","good"]');
INSERT INTO queuety_gates VALUES ('window/1:api', 0, 9, NULL, 1796645410.3238719, NULL);
INSERT INTO queuety_gates VALUES ('window/86400:shared', 2, 2, NULL, 1796731800.271473, '{"default":[{"2":[0,2.9111716937361,1]},[]]}');
INSERT INTO queuety_gates VALUES ('~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', 0, NULL, NULL, 1796645430.331183, NULL);
INSERT INTO queuety_gates VALUES ('~party:e836a2f1f9e452d630292689a59cc9f2', 0, NULL, 12, 1796645430.3238719, NULL);
INSERT INTO queuety_job_tags VALUES ('request=it''s \\ zażółć 🐘', 2);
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
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1796645400.2584598, 2, 'tests.proof.version_15.jobs.Say', 2, 3, 0, 30, 1796644800.1913168, 1796645400.204341, 1796645400.25608, 1796645400.2584598, NULL, 2287239997878356, NULL, NULL, NULL, NULL, NULL, NULL, '"its worker was lost"', '{"text":"its worker was lost"}');
INSERT INTO queuety_jobs VALUES (2, 1, 'default', 1796731800.208616, 2, 'invoice', 0, 3, 0, 132, 1796645400.208616, 1796731800.208616, NULL, NULL, 3820914422782149991, NULL, NULL, NULL, NULL, '{"tags":{"tenant":7,"request":"it''s \\\\ zażółć 🐘"}}', NULL, NULL, NULL, '{"tenant":7,"due":"2027-01-31","amounts":[{"$type":"Decimal","value":"1.10"},{"$type":"Decimal","value":"2"}],"notes":{"by":"post"}}');
INSERT INTO queuety_jobs VALUES (3, 1, 'default', 1796731800.212518, 2, 'charge', 0, 3, 0, 218, 1796645400.212518, 1796731800.212518, NULL, NULL, 4546002653720798606, NULL, NULL, NULL, NULL, '{"unique_key":"2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a","encrypted":true}', NULL, NULL, NULL, '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNdOI4RMYBL5u7tGDIrN9GRuYRArQA6-86yksL_J2aSHyue3qplIgancegK55Bpc-0VbcsAI2dXLv5HwfDEtUAx-_0HSUBSSv8MsnbgMDZ3c0JhSKSHskW7VlaZ5PmUc11nSG","cipher":"fernet"}}');
INSERT INTO queuety_jobs VALUES (4, 5, 'default', 1796645400.287179, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 29, 1796645400.214259, 1796645400.214259, 1796645400.285419, 1796645400.287179, NULL, 2287239997878356, NULL, NULL, NULL, '{"keep_for":7200.0}', NULL, NULL, '"kept for two hours"', '{"text":"kept for two hours"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1796731800.3109238, 2, 'tests.proof.version_15.jobs.Emit', 1, 3, 0, 19, 1796645400.21541, 1796731800.3109238, 1796645400.305894, NULL, NULL, 2287239997878356, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0}}', NULL, NULL, NULL, '{"text":"emitting"}');
INSERT INTO queuety_jobs VALUES (6, 1, 'default', 1796731800.217629, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.216142, 1796731800.217629, NULL, NULL, 1450593109630282706, NULL, NULL, NULL, NULL, '{"debounce":{"keys":["debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616"],"wait":86400.0,"most":172800.0,"since":1796645400.216142}}', NULL, NULL, NULL, '{"text":"debounced"}');
INSERT INTO queuety_jobs VALUES (7, 8, 'default', 1796645400.316907, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 21, 1796645400.21956, 1796645400.21956, 1796645400.3134508, 1796645400.316907, NULL, 2287239997878356, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 1"}');
INSERT INTO queuety_jobs VALUES (8, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645400.221129, 1796645400.221129, NULL, NULL, NULL, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 2"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645400.221129, 1796645400.221129, NULL, NULL, 3129415610208221980, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 3"}');
INSERT INTO queuety_jobs VALUES (10, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.2223918, 1796645400.2223918, NULL, NULL, 3676557376491608730, NULL, NULL, NULL, NULL, '{"expires_after":7200.0}', NULL, NULL, NULL, '{"text":"expires"}');
INSERT INTO queuety_jobs VALUES (11, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645400.223675, 1796645400.223675, NULL, NULL, 4412335910129881494, NULL, NULL, NULL, NULL, '{"expires_after":2592000.0}', NULL, NULL, NULL, '{"text":"expires later"}');
INSERT INTO queuety_jobs VALUES (12, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.226449, 1796645400.226449, NULL, NULL, 3699869262785418668, NULL, 'window/1:api', NULL, NULL, '{"rate_limits":[[9,1.0,"api"],[99,86400.0,null]],"concurrency_limits":[["a",1],["b",2]]}', NULL, NULL, NULL, '{"text":"on hold"}');
INSERT INTO queuety_jobs VALUES (13, 5, 'default', 1796645400.270907, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645400.2274709, 1796645400.2274709, 1796645400.269032, 1796645400.270907, NULL, 2287239997878356, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, '"limited x"', '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (14, 3, 'default', 2.4992459133894, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.228443, 1796645400.228443, NULL, NULL, 3313914900698765546, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, NULL, '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1796645400.279173, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645400.2294629, 1796645400.2294629, 1796645400.2774, 1796645400.279173, NULL, 2287239997878356, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, '"limited y"', '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (16, 3, 'default', 2.9111716937361, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645400.230403, 1796645400.230403, NULL, NULL, 4294636318679986948, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, NULL, '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (17, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645400.2317069, 1796645400.2317069, NULL, NULL, 2009622845409669151, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 1"}');
INSERT INTO queuety_jobs VALUES (18, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645400.2317069, 1796645400.2317069, NULL, NULL, 2009622845409669151, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 2"}');
INSERT INTO queuety_jobs VALUES (22, 5, 'default', 1796645400.355005, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 47, 1796645400.243927, 1796645400.243927, 1796645400.351239, 1796645400.355005, NULL, 2287239997878356, NULL, 'workflow:4', '167831211563456:0', NULL, NULL, NULL, '0.5', '{"workflow":4,"round":167831211563456,"item":2}');
INSERT INTO queuety_jobs VALUES (23, 8, 'default', 1796645400.360822, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 47, 1796645400.243927, 1796645400.243927, 1796645400.358613, 1796645400.360822, NULL, 2287239997878356, NULL, 'workflow:4', '167831211563456:1', NULL, NULL, NULL, NULL, '{"workflow":4,"round":167831211563456,"item":0}');
INSERT INTO queuety_jobs VALUES (25, 8, 'default', 1796645400.373231, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 23, 1796645400.348501, 1796645400.348501, 1796645400.370143, 1796645400.373231, NULL, 2287239997878356, NULL, 'workflow:3', 'step:0', NULL, NULL, NULL, NULL, '{"text":"step, failed"}');
INSERT INTO queuety_jobs VALUES (26, 5, 'default', 1796645400.380157, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.3672628, 1796645400.3672628, 1796645400.375974, 1796645400.380157, NULL, 2287239997878356, NULL, 'workflow:5', 'step:0', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (29, 5, 'default', 1796645400.3982148, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.3906949, 1796645400.3906949, 1796645400.395444, 1796645400.3982148, NULL, 2287239997878356, NULL, 'workflow:5', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (31, 5, 'default', 1796645400.412461, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.404918, 1796645400.404918, 1796645400.409904, 1796645400.412461, NULL, 2287239997878356, NULL, 'workflow:5', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (34, 5, 'default', 1796645400.4353938, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.43289, 1796645400.4353938, NULL, 2287239997878356, NULL, 'workflow:1', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (35, 5, 'default', 1796645400.4422219, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.438673, 1796645400.4422219, NULL, 2287239997878356, NULL, 'workflow:1', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (36, 5, 'default', 1796645400.446964, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.4443738, 1796645400.446964, NULL, 2287239997878356, NULL, 'workflow:1', 'step:3', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (37, 5, 'default', 1796645400.4516559, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.449115, 1796645400.4516559, NULL, 2287239997878356, NULL, 'workflow:1', 'step:4', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (38, 5, 'default', 1796645400.456332, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.4538, 1796645400.456332, NULL, 2287239997878356, NULL, 'workflow:1', 'step:5', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (39, 5, 'default', 1796645400.4610019, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.458451, 1796645400.4610019, NULL, 2287239997878356, NULL, 'workflow:1', 'step:6', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (40, 5, 'default', 1796645400.465735, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.463161, 1796645400.465735, NULL, 2287239997878356, NULL, 'workflow:1', 'step:7', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (41, 5, 'default', 1796645400.470474, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.467876, 1796645400.470474, NULL, 2287239997878356, NULL, 'workflow:1', 'step:8', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (42, 5, 'default', 1796645400.475142, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.4726028, 1796645400.475142, NULL, 2287239997878356, NULL, 'workflow:1', 'step:9', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (43, 5, 'default', 1796645400.480007, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.4772708, 1796645400.480007, NULL, 2287239997878356, NULL, 'workflow:1', 'step:10', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (44, 5, 'default', 1796645400.484676, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.482157, 1796645400.484676, NULL, 2287239997878356, NULL, 'workflow:1', 'step:11', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (45, 5, 'default', 1796645400.4894938, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.486783, 1796645400.4894938, NULL, 2287239997878356, NULL, 'workflow:1', 'step:12', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (46, 5, 'default', 1796645400.494536, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.491796, 1796645400.494536, NULL, 2287239997878356, NULL, 'workflow:1', 'step:13', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (47, 5, 'default', 1796645400.4999988, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.496867, 1796645400.4999988, NULL, 2287239997878356, NULL, 'workflow:1', 'step:14', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (48, 5, 'default', 1796645400.505148, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.502313, 1796645400.505148, NULL, 2287239997878356, NULL, 'workflow:1', 'step:15', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (49, 5, 'default', 1796645400.510376, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.5074759, 1796645400.510376, NULL, 2287239997878356, NULL, 'workflow:1', 'step:16', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (50, 5, 'default', 1796645400.515578, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.512841, 1796645400.515578, NULL, 2287239997878356, NULL, 'workflow:1', 'step:17', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (51, 5, 'default', 1796645400.5206258, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.517912, 1796645400.5206258, NULL, 2287239997878356, NULL, 'workflow:1', 'step:18', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (52, 5, 'default', 1796645400.525677, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.5229518, 1796645400.525677, NULL, 2287239997878356, NULL, 'workflow:1', 'step:19', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (53, 5, 'default', 1796645400.5307739, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645400.42677, 1796645400.42677, 1796645400.528028, 1796645400.5307739, NULL, 2287239997878356, NULL, 'workflow:1', 'step:20', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (56, 8, 'default', 1796645400.549846, 2, 'call:tests.proof.version_15.jobs.refuse', 1, 1, 0, 2, 1796645400.54302, 1796645400.54302, 1796645400.547745, 1796645400.549846, NULL, 2287239997878356, NULL, 'workflow:1', 'caught', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (59, 5, 'default', 1796645400.591841, 1, 'tests.proof.version_15.jobs.AddMember', 1, 3, 0, 25, 1796645400.5762808, 1796645400.5762808, 1796645400.5863938, 1796645400.591841, NULL, 1550935809087613, NULL, 'batch:1', NULL, NULL, NULL, NULL, '"member, adding"', '{"text":"member, adding"}');
INSERT INTO queuety_jobs VALUES (60, 1, 'default', 1796731800.58805, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645400.58805, 1796731800.58805, NULL, NULL, 2137324441258881003, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, added"}');
INSERT INTO queuety_jobs VALUES (61, 0, 'default', 1.0, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 34, 1796645400.605593, 1796645400.605593, NULL, NULL, 2660165406587793733, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, not yet counted"}');
INSERT INTO queuety_jobs VALUES (62, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.60654, 1796645400.60654, NULL, NULL, 584625961504346093, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 0"}');
INSERT INTO queuety_jobs VALUES (63, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.607364, 1796645400.607364, NULL, NULL, 879271212156109162, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 1"}');
INSERT INTO queuety_jobs VALUES (64, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.608156, 1796645400.608156, NULL, NULL, 1338815655805988507, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 2"}');
INSERT INTO queuety_jobs VALUES (65, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.609007, 1796645400.609007, NULL, NULL, 989905604687607576, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 3"}');
INSERT INTO queuety_jobs VALUES (66, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.609787, 1796645400.609787, NULL, NULL, 1409141521371373038, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 0"}');
INSERT INTO queuety_jobs VALUES (67, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.6106038, 1796645400.6106038, NULL, NULL, 4252316052576820156, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 1"}');
INSERT INTO queuety_jobs VALUES (68, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.611384, 1796645400.611384, NULL, NULL, 2015035173193574758, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 2"}');
INSERT INTO queuety_jobs VALUES (69, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645400.6121938, 1796645400.6121938, NULL, NULL, 2527695071654833501, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 3"}');
INSERT INTO queuety_lost_workers VALUES (3, 'worker.example', 13714, 1796644800.199409);
INSERT INTO queuety_permits VALUES (1, 'window/86400:shared', NULL, 1, 86400.0, 1796731800.271473);
INSERT INTO queuety_permits VALUES (2, 'window/86400:shared', NULL, 1, 86400.0, 1796731800.279722);
INSERT INTO queuety_purge_timers VALUES (4, 1796652600.287179);
INSERT INTO queuety_rollups VALUES (29944090, 966149348908273417, 'default', 'tests.proof.version_15.jobs.Say', 0, 1, 0.0006411075592041016, 0.0006411075592041016, 0.0, '{"-84":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'call:tests.proof.version_15.jobs.refuse', 0, 1, 3.8020999909349484e-05, 3.8020999909349484e-05, 0.0041120052337646484, '{"-117":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'call:tests.proof.version_15.jobs.square', 23, 0, 0.0021373900003709423, 0.0010464900001352362, 1.0746307373046875, '{"-79":1,"-115":9,"-114":4,"-111":1,"-113":8}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'durable:booking', 1, 0, 0.00025495699992461596, 0.00025495699992461596, 0.10011100769042969, '{"-95":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'durable:report', 6, 0, 0.002092424999773357, 0.0008145750002768182, 0.21708106994628906, '{"-91":1,"-82":1,"-100":1,"-87":1,"-106":1,"-103":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'durable:squares', 4, 0, 0.0008207669998228084, 0.00047466899968640064, 0.043277740478515625, '{"-88":1,"-102":1,"-103":1,"-108":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'durable:stumble', 2, 0, 0.0013949220001450158, 0.0011641000000963686, 0.11360597610473633, '{"-96":1,"-77":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'step:tests.proof.version_15.jobs.invert', 1, 1, 0.0016552609999962442, 0.0016154159998222895, 0.21948599815368652, '{"-74":1,"-116":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'tests.proof.version_15.jobs.Emit', 0, 1, 0.00019444400004431373, 0.00019444400004431373, 0.09006595611572266, '{"-98":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'tests.proof.version_15.jobs.FailOnce', 0, 2, 0.00019833099986499292, 0.00016573999982938403, 0.11322975158691406, '{"-100":1,"-119":1}');
INSERT INTO queuety_rollups VALUES (29944090, 1772457286646572678, 'default', 'tests.proof.version_15.jobs.Say', 4, 0, 0.0001511330001449096, 4.2179000047326554e-05, 0.19376611709594727, '{"-116":2,"-117":1,"-120":1}');
INSERT INTO queuety_rollups VALUES (29944090, 3128916393150985948, 'default', 'tests.proof.version_15.jobs.AddMember', 1, 0, 0.0035856750000675675, 0.0035856750000675675, 0.009487152099609375, '{"-64":1}');
INSERT INTO queuety_schedules VALUES ('paused', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow"}', 1796645400.613076, NULL, NULL, NULL, '["tests.proof.version_15.jobs.Say","{\\"text\\":\\"scheduled\\"}","default",1,3,"{\\"expires_after\\":86400.0,\\"tags\\":{\\"tenant\\":9}}",0,null,[],null,null,null,null,[]]', 1796645400.615018);
INSERT INTO queuety_schedules VALUES ('starts a run', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow","starts_run":true}', 1796645400.6154869, NULL, NULL, NULL, '["workflow:squares","{\\"state\\":{\\"count\\":0},\\"plan\\":{\\"name\\":\\"squares\\",\\"steps\\":[{\\"kind\\":\\"durable\\",\\"work\\":[[[\\"durable:squares\\",\\"{}\\",\\"default\\",1,10,null,0,null,[],null,null,null,null,[]],0]]}],\\"version\\":1}}","default",1,3,null,0,null,[],null,null,null,null,[]]', NULL);
INSERT INTO queuety_sequence_heads VALUES ('account', 7);
INSERT INTO queuety_sequence_members VALUES (7, 'account', 7, 0);
INSERT INTO queuety_sequence_members VALUES (8, 'account', 8, 0);
INSERT INTO queuety_sequence_members VALUES (9, 'account', 9, 0);
INSERT INTO queuety_stream_pages VALUES (-5, 1, 26, 4068744856326357205, 1, 1, 'square', '0');
INSERT INTO queuety_stream_pages VALUES (-5, 2, 29, 2248420664063199012, 1, 1, 'square', '1');
INSERT INTO queuety_stream_pages VALUES (-5, 3, 31, 2443585367013197371, 1, 1, 'square', '2');
INSERT INTO queuety_stream_pages VALUES (-1, 1, 34, 3884214413834068810, 1, 1, 'square', '100');
INSERT INTO queuety_stream_pages VALUES (-1, 2, 35, 2856954950915169388, 1, 1, 'square', '101');
INSERT INTO queuety_stream_pages VALUES (-1, 3, 36, 3228481291412583234, 1, 1, 'square', '102');
INSERT INTO queuety_stream_pages VALUES (-1, 4, 37, 2461686552008883789, 1, 1, 'square', '103');
INSERT INTO queuety_stream_pages VALUES (-1, 5, 38, 1874195308869187815, 1, 1, 'square', '104');
INSERT INTO queuety_stream_pages VALUES (-1, 6, 39, 4468632725930162118, 1, 1, 'square', '105');
INSERT INTO queuety_stream_pages VALUES (-1, 7, 40, 2846676350232806302, 1, 1, 'square', '106');
INSERT INTO queuety_stream_pages VALUES (-1, 8, 41, 3389774514203358892, 1, 1, 'square', '107');
INSERT INTO queuety_stream_pages VALUES (-1, 9, 42, 2735547353219699974, 1, 1, 'square', '108');
INSERT INTO queuety_stream_pages VALUES (-1, 10, 43, 1247635431633732897, 1, 1, 'square', '109');
INSERT INTO queuety_stream_pages VALUES (-1, 11, 44, 1724881164234948551, 1, 1, 'square', '110');
INSERT INTO queuety_stream_pages VALUES (-1, 12, 45, 4428111764817775845, 1, 1, 'square', '111');
INSERT INTO queuety_stream_pages VALUES (-1, 13, 46, 2986188539651763826, 1, 1, 'square', '112');
INSERT INTO queuety_stream_pages VALUES (-1, 14, 47, 4592035796227998278, 1, 1, 'square', '113');
INSERT INTO queuety_stream_pages VALUES (-1, 15, 48, 2826246038442296254, 1, 1, 'square', '114');
INSERT INTO queuety_stream_pages VALUES (-1, 16, 49, 3607118852507082288, 1, 1, 'square', '115');
INSERT INTO queuety_stream_pages VALUES (-1, 17, 50, 2274523733563850957, 1, 1, 'square', '116');
INSERT INTO queuety_stream_pages VALUES (-1, 18, 51, 826003464347561629, 1, 1, 'square', '117');
INSERT INTO queuety_stream_pages VALUES (-1, 19, 52, 278593991675176832, 1, 1, 'square', '118');
INSERT INTO queuety_stream_pages VALUES (-1, 20, 53, 3587090152444908213, 1, 1, 'square', '119');
INSERT INTO queuety_stream_pages VALUES (5, 1, 5, 3387060104551090052, 1, 1, NULL, '{"attempt":1}');
INSERT INTO queuety_streams VALUES (-5, 3, NULL);
INSERT INTO queuety_streams VALUES (-1, 20, NULL);
INSERT INTO queuety_streams VALUES (5, 1, NULL);
INSERT INTO queuety_turns VALUES ('default', '{"2":[0,2.0,1]}');
INSERT INTO queuety_unique_keys VALUES ('2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a', 3);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616', 6);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616/claim', 6);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1796645400.234017, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1796645400.2400398, 'signal_received', NULL, NULL, 'draft
"first"');
INSERT INTO queuety_workflow_events VALUES (3, 2, 1796645400.240736, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 3, 1796645400.242202, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (5, 4, 1796645400.243927, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 4, 1796645400.243927, 'step_started', 'invert', NULL, 'waits for 2');
INSERT INTO queuety_workflow_events VALUES (7, 5, 1796645400.337457, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (8, 1, 1796645400.337457, 'step_started', 'squares', NULL, 'run 5');
INSERT INTO queuety_workflow_events VALUES (9, 2, 1796645400.3444228, 'step_started', 'sleep', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (10, 3, 1796645400.348501, 'step_started', 'FailOnce', 25, NULL);
INSERT INTO queuety_workflow_events VALUES (11, 4, 1796645400.360822, 'item_failed', 'invert', 23, 'item 1: ZeroDivisionError: division by zero');
INSERT INTO queuety_workflow_events VALUES (12, 4, 1796645400.360822, 'step_completed', 'invert', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (13, 4, 1796645400.360822, 'step_started', 'approve', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (14, 5, 1796645400.3672628, 'step_started', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (15, 3, 1796645400.373231, 'step_failed', 'FailOnce', 25, 'RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (16, 5, 1796645400.380157, 'step_completed', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (17, 3, 1796645400.386716, 'failed', 'FailOnce', 25, 'step ''FailOnce'': RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (18, 5, 1796645400.3906949, 'step_started', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (19, 5, 1796645400.3982148, 'step_completed', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (20, 5, 1796645400.404918, 'step_started', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (21, 5, 1796645400.412461, 'step_completed', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (22, 5, 1796645400.419167, 'completed', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (23, 1, 1796645400.419167, 'step_completed', 'squares', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (24, 1, 1796645400.42677, 'step_started', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (25, 1, 1796645400.42677, 'step_started', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (26, 1, 1796645400.42677, 'step_started', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (27, 1, 1796645400.42677, 'step_started', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (28, 1, 1796645400.42677, 'step_started', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (29, 1, 1796645400.42677, 'step_started', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (30, 1, 1796645400.42677, 'step_started', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (31, 1, 1796645400.42677, 'step_started', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (32, 1, 1796645400.42677, 'step_started', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (33, 1, 1796645400.42677, 'step_started', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (34, 1, 1796645400.42677, 'step_started', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (35, 1, 1796645400.42677, 'step_started', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (36, 1, 1796645400.42677, 'step_started', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (37, 1, 1796645400.42677, 'step_started', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (38, 1, 1796645400.42677, 'step_started', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (39, 1, 1796645400.42677, 'step_started', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (40, 1, 1796645400.42677, 'step_started', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (41, 1, 1796645400.42677, 'step_started', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (42, 1, 1796645400.42677, 'step_started', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (43, 1, 1796645400.42677, 'step_started', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (44, 1, 1796645400.4353938, 'step_completed', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (45, 1, 1796645400.4422219, 'step_completed', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (46, 1, 1796645400.446964, 'step_completed', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (47, 1, 1796645400.4516559, 'step_completed', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (48, 1, 1796645400.456332, 'step_completed', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (49, 1, 1796645400.4610019, 'step_completed', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (50, 1, 1796645400.465735, 'step_completed', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (51, 1, 1796645400.470474, 'step_completed', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (52, 1, 1796645400.475142, 'step_completed', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (53, 1, 1796645400.480007, 'step_completed', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (54, 1, 1796645400.484676, 'step_completed', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (55, 1, 1796645400.4894938, 'step_completed', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (56, 1, 1796645400.494536, 'step_completed', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (57, 1, 1796645400.4999988, 'step_completed', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (58, 1, 1796645400.505148, 'step_completed', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (59, 1, 1796645400.510376, 'step_completed', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (60, 1, 1796645400.515578, 'step_completed', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (61, 1, 1796645400.5206258, 'step_completed', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (62, 1, 1796645400.525677, 'step_completed', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (63, 1, 1796645400.5307739, 'step_completed', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (64, 1, 1796645400.54302, 'step_started', 'refuse', 56, NULL);
INSERT INTO queuety_workflow_events VALUES (65, 1, 1796645400.549846, 'step_failed', 'refuse', 56, 'ValueError: refused');
INSERT INTO queuety_workflow_events VALUES (66, 1, 1796645400.5564759, 'step_started', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (67, 1, 1796645400.5564759, 'step_completed', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (68, 1, 1796645400.565253, 'step_started', 'approve, reject', NULL, NULL);
INSERT INTO queuety_workflow_histories VALUES (1, 1, 24, '[[0,1796645400.234017,"ba1b66a124ba8c16598d9a69"],[1,0,"call","squares","e25457b779c33c0a",5,false],[2,0,1796645400.419167,5,0],[1,1,"step","tests.proof.version_15.jobs.square","120d7cdb18dcdbfd",0,false],[1,2,"step","tests.proof.version_15.jobs.square","daf4bcf00bfb2c2b",0,false],[1,3,"step","tests.proof.version_15.jobs.square","bdea5cef32db02b9",0,false],[1,4,"step","tests.proof.version_15.jobs.square","c21137336cf11294",0,false],[1,5,"step","tests.proof.version_15.jobs.square","b2cce4866a46d0cf",0,false],[1,6,"step","tests.proof.version_15.jobs.square","357064ebd8f81ac1",0,false],[1,7,"step","tests.proof.version_15.jobs.square","ea5f7c7fe106353f",0,false],[1,8,"step","tests.proof.version_15.jobs.square","a4cc47806eab82c0",0,false],[1,9,"step","tests.proof.version_15.jobs.square","e85995a640ff53c3",0,false],[1,10,"step","tests.proof.version_15.jobs.square","8d846fbaf97e6dff",0,false],[1,11,"step","tests.proof.version_15.jobs.square","eeed0034553c54ab",0,false],[1,12,"step","tests.proof.version_15.jobs.square","33b92d5ba1539658",0,false],[1,13,"step","tests.proof.version_15.jobs.square","6cda95367f356b3e",0,false],[1,14,"step","tests.proof.version_15.jobs.square","e1a585a03b5e0bf8",0,false],[1,15,"step","tests.proof.version_15.jobs.square","4145e6d0db71d06b",0,false],[1,16,"step","tests.proof.version_15.jobs.square","e0c313629380eafe",0,false],[1,17,"step","tests.proof.version_15.jobs.square","8de63394734966a4",0,false],[1,18,"step","tests.proof.version_15.jobs.square","b76a115646e80a24",0,false],[1,19,"step","tests.proof.version_15.jobs.square","8e08a199a63beb5e",0,false],[1,20,"step","tests.proof.version_15.jobs.square","3acf4748077ee659",0,false],[2,1,1796645400.4353938,10000,34]]');
INSERT INTO queuety_workflow_keys VALUES ('2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1);
INSERT INTO queuety_workflow_runs VALUES (1, 'report', 'waiting', NULL, NULL, '2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1796645400.234017, NULL, NULL, 1799237400.565253, 2593, '{"phase":1,"round":{"child":5},"used":{"cost_units":25,"transitions":24,"started_workflows":1,"for_each_items":20},"durable":{"length":48,"recent":[[2,2,1796645400.4422219,10201,35],[2,3,1796645400.446964,10404,36],[2,4,1796645400.4516559,10609,37],[2,5,1796645400.456332,10816,38],[2,6,1796645400.4610019,11025,39],[2,7,1796645400.465735,11236,40],[2,8,1796645400.470474,11449,41],[2,9,1796645400.475142,11664,42],[2,10,1796645400.480007,11881,43],[2,11,1796645400.484676,12100,44],[2,12,1796645400.4894938,12321,45],[2,13,1796645400.494536,12544,46],[2,14,1796645400.4999988,12769,47],[2,15,1796645400.505148,12996,48],[2,16,1796645400.510376,13225,49],[2,17,1796645400.515578,13456,50],[2,18,1796645400.5206258,13689,51],[2,19,1796645400.525677,13924,52],[2,20,1796645400.5307739,14161,53],[1,21,"step","tests.proof.version_15.jobs.refuse","01e7b720ff566d53",0,false],[3,21,1796645400.549846,"ValueError","refused",56],[1,22,"wait_for_signal","draft","",0,false],[2,22,1796645400.5564759,["draft","first"],0],[1,23,"wait_for_signal","approve, reject","",0,false]],"epoch":212153087757748,"step":"approve, reject","waits":[[23,"approve, reject",["approve","reject"],1799237400.565253]],"jobs_above":58}}', '{"name":"report","steps":[{"kind":"durable","work":[[["durable:report","{}","default",1,10,"{\\"tags\\":{\\"tenant\\":7}}",0,null,[],null,null,null,null,[]],0]],"share_budget":true}],"budgets":{"cost_units":100},"version":2,"step_options":{"max_attempts":1},"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\\"text\\":\\"after the report\\"}","default",1,3,"{\\"tags\\":{\\"tenant\\":7}}",0,null,[],null,null,null,null,[]]]},"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_runs VALUES (2, 'booking', 'waiting', NULL, NULL, NULL, 1796645400.240736, NULL, NULL, 1828181400.3444228, 293, '{"phase":1,"round":{},"used":{"cost_units":0,"transitions":1,"started_workflows":0,"for_each_items":0},"durable":{"length":2,"recent":[[0,1796645400.240736,"606baa8223d2c7fa845247e2"],[1,0,"sleep","","",0,false]],"epoch":185015849745671,"step":"sleep","waits":[[0,"sleep",[],1828181400.3444228]],"jobs_above":20}}', '{"name":"booking","steps":[{"kind":"durable","work":[[["durable:booking","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"hooks":{"on_cancel":[["tests.proof.version_15.jobs.Say","{\\"text\\":\\"booking cancelled\\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNdOIvesdiPtNwCN76Pxyld_bMZ7bAk9SXDFqNG7tvngh1tydNuxHb39CV4auryfayUZGZJrauqXF_Bq9v8-p8IrkPYnRxGEXOWwoaveAtpQRaldiXrqDiVORHn1BXUv2xOEh","cipher":"fernet"}}');
INSERT INTO queuety_workflow_runs VALUES (3, 'stumble', 'failed', NULL, NULL, NULL, 1796645400.242202, 1796645400.386716, NULL, NULL, 195, '{"phase":2,"round":{"job_id":25},"used":{"cost_units":1,"transitions":1,"started_workflows":0,"for_each_items":0},"error":"step ''FailOnce'': RuntimeError: the first attempt fails","durable":{"length":3,"recent":[[0,1796645400.242202,"f389e39191d65af97231b016"],[1,0,"step","tests.proof.version_15.jobs.FailOnce","fd34ae941f441e5a",0,false],[3,0,1796645400.373231,"RuntimeError","the first attempt fails",25]],"epoch":55486311516077,"has_news":true,"step":"FailOnce","stopped_at":0,"failures":{"0":[2,25,0]},"jobs_above":27,"raised":["RuntimeError","the first attempt fails"]}}', '{"name":"stumble","steps":[{"kind":"durable","work":[[["durable:stumble","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1}}', '{}');
INSERT INTO queuety_workflow_runs VALUES (4, 'inverses', 'waiting', NULL, NULL, NULL, 1796645400.243927, NULL, NULL, 1796731800.360822, 138, '{"position":1,"phase":1,"round":{"wake_at":1796731800.360822},"used":{"cost_units":2,"for_each_items":2,"transitions":2},"completed":[0]}', '{"name":"inverses","steps":[{"kind":"for_each","name":"invert","work":[[["step:tests.proof.version_15.jobs.invert","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]],"key":"numbers","result_key":"inverses","settles":true},{"kind":"wait_for_signal","name":"approve","result_key":"signal","seconds":86400.0,"signal":"approve","any_of":["approve","reject"],"on_timeout":"late"},{"kind":"then","name":"late","work":[[["step:tests.proof.version_15.jobs.note_timeout","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]]}],"version":3,"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\\"text\\":\\"after the inverses\\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"numbers":[2,0],"inverses":[{"value":0.5,"error":null},{"value":null,"error":{"type":"ZeroDivisionError","message":"division by zero"}}]}');
INSERT INTO queuety_workflow_runs VALUES (5, 'squares', 'completed', 1, 1, NULL, 1796645400.337457, 1796645400.419167, 1796645400.419167, NULL, 377, '{"phase":1,"round":{},"used":{"cost_units":3,"transitions":3,"started_workflows":0,"for_each_items":0},"awaited_by":1,"durable":{"length":8,"recent":[[0,1796645400.337457,"197aea803e65e98703b165ce"],[1,0,"step","tests.proof.version_15.jobs.square","30b230278f74b3b1",0,false],[2,0,1796645400.380157,0,26],[1,1,"step","tests.proof.version_15.jobs.square","adba8d0837ba8f4c",0,false],[2,1,1796645400.3982148,1,29],[1,2,"step","tests.proof.version_15.jobs.square","47864e503672f7f1",0,false],[2,2,1796645400.412461,4,31],[7,5]],"epoch":225367924008944,"jobs_above":32,"is_over":true}}', '{"name":"squares","steps":[{"kind":"durable","work":[[["durable:squares","{}","default",1,10,"{\\"tags\\":{\\"tenant\\":7}}",0.0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1},"spends_from_parent":true,"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_signal_keys VALUES ('88d659a437c886adc85b6077e06ffcf0020c5ee6f2df1a58b374838fb5338d77', 1, 3895555835392615591);
INSERT INTO queuety_workflow_tags VALUES (1, 1, 'tenant=7');
INSERT INTO queuety_workflow_tags VALUES (2, 5, 'tenant=7');
