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
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1796645403.4712505, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_15.jobs.Say","{\\"text\\":\\"after the batch\\"}","default",2,3,null,0,null,[],null,null,null,null,[]]]}', '{"priority":2}');
INSERT INTO queuety_controls VALUES ('hold', 'api', 1799237401099);
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_errors VALUES (1, 1, 1, 1796645400.9807215, 'WorkerLost', NULL, 'its worker, process 26080 on worker.example, fell silent for longer than stale_timeout', '');
INSERT INTO queuety_errors VALUES (2, 5, 1, 1796645401.3361197, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 46, in handle
    return super().handle()
           ^^^^^^^^^^^^^^^^
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 7, 1, 1796645401.3509207, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (4, 23, 1, 1796645401.4770756, 'ZeroDivisionError', NULL, 'division by zero', 'Traceback (most recent call last):
  File "jobs.py", line 117, in invert
    return 1 / number
           ~~^~~~~~~~
ZeroDivisionError: division by zero
');
INSERT INTO queuety_errors VALUES (5, 25, 1, 1796645401.5167356, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 39, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (6, 56, 1, 1796645403.1350355, 'ValueError', NULL, 'refused', 'Traceback (most recent call last):
  File "jobs.py", line 79, in refuse
    raise ValueError("refused")
ValueError: refused
');
INSERT INTO queuety_expiry_timers VALUES (10, 1796652601.0834177);
INSERT INTO queuety_expiry_timers VALUES (11, 1799237401.0933886);
INSERT INTO queuety_form_receipts VALUES ('a form', 1, 1796645404.0536635, '["/jobs","Cancelled 1 job.","good"]');
INSERT INTO queuety_gates VALUES ('window/1:api', 0, 9, NULL, 1796645411.3655496, NULL);
INSERT INTO queuety_gates VALUES ('window/86400:shared', 2, 2, NULL, 1796731801.2488365, '{"default":[{"2":[0,2.9111716937361,1]},[]]}');
INSERT INTO queuety_gates VALUES ('~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', 0, NULL, NULL, 1796645431.3809407, NULL);
INSERT INTO queuety_gates VALUES ('~party:e836a2f1f9e452d630292689a59cc9f2', 0, NULL, 12, 1796645431.3655496, NULL);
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
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1796645401.2179487, 2, 'tests.proof.version_15.jobs.Say', 2, 3, 0, 30, 1796644800.9300857, 1796645400.9807215, 1796645401.2123916, 1796645401.2179487, NULL, 2658258225350814, NULL, NULL, NULL, NULL, NULL, NULL, '"its worker was lost"', '{"text":"its worker was lost"}');
INSERT INTO queuety_jobs VALUES (2, 1, 'default', 1796731801.0009556, 2, 'invoice', 0, 3, 0, 132, 1796645401.0009556, 1796731801.0009556, NULL, NULL, 1192721286003674739, NULL, NULL, NULL, NULL, '{"tags":{"tenant":7,"request":"it''s \\\\ zażółć 🐘"}}', NULL, NULL, NULL, '{"tenant":7,"due":"2027-01-31","amounts":[{"$type":"Decimal","value":"1.10"},{"$type":"Decimal","value":"2"}],"notes":{"by":"post"}}');
INSERT INTO queuety_jobs VALUES (3, 1, 'default', 1796731801.0361207, 2, 'charge', 0, 3, 0, 218, 1796645401.0361207, 1796731801.0361207, NULL, NULL, 3493320195953932092, NULL, NULL, NULL, NULL, '{"unique_key":"2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a","encrypted":true}', NULL, NULL, NULL, '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNDJN6wb0Uao_sE7bdSsfMYTha7zaeE2cReOvuv2q-BWiCt4m4ifon0D7KbXTW6sm88K9Oa1uEtHB_BM5Ua2CPByFPUCGY34tZEzb2SCE00YD6L2XgDsgMsd48beH3YoXEP4r","cipher":"fernet"}}');
INSERT INTO queuety_jobs VALUES (4, 5, 'default', 1796645401.2800925, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 29, 1796645401.0432105, 1796645401.0432105, 1796645401.2750494, 1796645401.2800925, NULL, 2658258225350814, NULL, NULL, NULL, '{"keep_for":7200.0}', NULL, NULL, '"kept for two hours"', '{"text":"kept for two hours"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1796731801.3361197, 2, 'tests.proof.version_15.jobs.Emit', 1, 3, 0, 19, 1796645401.0479665, 1796731801.3361197, 1796645401.3222287, NULL, NULL, 2658258225350814, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0}}', NULL, NULL, NULL, '{"text":"emitting"}');
INSERT INTO queuety_jobs VALUES (6, 1, 'default', 1796731801.0595236, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645401.0522707, 1796731801.0595236, NULL, NULL, 4412615428370656641, NULL, NULL, NULL, NULL, '{"debounce":{"keys":["debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616"],"wait":86400.0,"most":172800.0,"since":1796645401.0522707}}', NULL, NULL, NULL, '{"text":"debounced"}');
INSERT INTO queuety_jobs VALUES (7, 8, 'default', 1796645401.3509207, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 21, 1796645401.0714185, 1796645401.0714185, 1796645401.3421786, 1796645401.3509207, NULL, 2658258225350814, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 1"}');
INSERT INTO queuety_jobs VALUES (8, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645401.0772686, 1796645401.0772686, NULL, NULL, NULL, NULL, '', NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 2"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 21, 1796645401.0772686, 1796645401.0772686, NULL, NULL, 2113601212515720049, NULL, NULL, NULL, NULL, '{"sequence_key":"account"}', NULL, NULL, NULL, '{"text":"sequence 3"}');
INSERT INTO queuety_jobs VALUES (10, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645401.0834177, 1796645401.0834177, NULL, NULL, 281414617839222157, NULL, NULL, NULL, NULL, '{"expires_after":7200.0}', NULL, NULL, NULL, '{"text":"expires"}');
INSERT INTO queuety_jobs VALUES (11, 0, 'mail', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645401.0933886, 1796645401.0933886, NULL, NULL, 1246838298550367090, NULL, NULL, NULL, NULL, '{"expires_after":2592000.0}', NULL, NULL, NULL, '{"text":"expires later"}');
INSERT INTO queuety_jobs VALUES (12, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645401.1058705, 1796645401.1058705, NULL, NULL, 3678663696491890769, NULL, 'window/1:api', NULL, NULL, '{"rate_limits":[[9,1.0,"api"],[99,86400.0,null]],"concurrency_limits":[["a",1],["b",2]]}', NULL, NULL, NULL, '{"text":"on hold"}');
INSERT INTO queuety_jobs VALUES (13, 5, 'default', 1796645401.2471926, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645401.1097724, 1796645401.1097724, 1796645401.2415626, 1796645401.2471926, NULL, 2658258225350814, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, '"limited x"', '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (14, 3, 'default', 2.4992459133894, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645401.1175656, 1796645401.1175656, NULL, NULL, 3750854397462659796, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"x"}', NULL, NULL, NULL, '{"text":"limited x"}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1796645401.2637506, 2, 'tests.proof.version_15.jobs.Say', 1, 3, 0, 20, 1796645401.1196907, 1796645401.1196907, 1796645401.2596605, 1796645401.2637506, NULL, 2658258225350814, NULL, NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, '"limited y"', '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (16, 3, 'default', 2.9111716937361, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 20, 1796645401.1268375, 1796645401.1268375, NULL, NULL, 3682894444222234602, NULL, 'window/86400:shared', NULL, NULL, '{"rate_limit":[2,86400.0,"shared"],"fair_key":"y"}', NULL, NULL, NULL, '{"text":"limited y"}');
INSERT INTO queuety_jobs VALUES (17, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645401.1299787, 1796645401.1299787, NULL, NULL, 4208340235029592117, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 1"}');
INSERT INTO queuety_jobs VALUES (18, 3, 'default', 2.0, 2, 'tests.proof.version_15.jobs.InChunks', 0, 3, 0, 18, 1796645401.1299787, 1796645401.1299787, NULL, NULL, 4208340235029592117, NULL, '~party:chunk/3/86400/f9ec5e720326f44bb6fdb77e11846717', NULL, NULL, '{"chunk_size":3,"chunk_wait":86400.0}', NULL, NULL, NULL, '{"text":"chunk 2"}');
INSERT INTO queuety_jobs VALUES (22, 5, 'default', 1796645401.4607015, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 44, 1796645401.1857996, 1796645401.1857996, 1796645401.4465706, 1796645401.4607015, NULL, 2658258225350814, NULL, 'workflow:4', '335229175049:0', NULL, NULL, NULL, '0.5', '{"workflow":4,"round":335229175049,"item":2}');
INSERT INTO queuety_jobs VALUES (23, 8, 'default', 1796645401.4770756, 2, 'step:tests.proof.version_15.jobs.invert', 1, 1, 0, 44, 1796645401.1857996, 1796645401.1857996, 1796645401.4678526, 1796645401.4770756, NULL, 2658258225350814, NULL, 'workflow:4', '335229175049:1', NULL, NULL, NULL, NULL, '{"workflow":4,"round":335229175049,"item":0}');
INSERT INTO queuety_jobs VALUES (25, 8, 'default', 1796645401.5167356, 2, 'tests.proof.version_15.jobs.FailOnce', 1, 1, 0, 23, 1796645401.4406915, 1796645401.4406915, 1796645401.5067196, 1796645401.5167356, NULL, 2658258225350814, NULL, 'workflow:3', 'step:0', NULL, NULL, NULL, NULL, '{"text":"step, failed"}');
INSERT INTO queuety_jobs VALUES (26, 5, 'default', 1796645401.5486426, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.4997807, 1796645401.4997807, 1796645401.5250115, 1796645401.5486426, NULL, 2658258225350814, NULL, 'workflow:5', 'step:0', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (29, 5, 'default', 1796645401.6242695, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.5974646, 1796645401.5974646, 1796645401.6150446, 1796645401.6242695, NULL, 2658258225350814, NULL, 'workflow:5', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (31, 5, 'default', 1796645401.6892185, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.6480377, 1796645401.6480377, 1796645401.6704855, 1796645401.6892185, NULL, 2658258225350814, NULL, 'workflow:5', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (34, 5, 'default', 1796645401.8976974, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645401.8741837, 1796645401.8976974, NULL, 2658258225350814, NULL, 'workflow:1', 'step:1', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (35, 5, 'default', 1796645401.9479885, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645401.9111946, 1796645401.9479885, NULL, 2658258225350814, NULL, 'workflow:1', 'step:2', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (36, 5, 'default', 1796645401.9734616, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645401.9609385, 1796645401.9734616, NULL, 2658258225350814, NULL, 'workflow:1', 'step:3', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (37, 5, 'default', 1796645401.9943645, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645401.9808135, 1796645401.9943645, NULL, 2658258225350814, NULL, 'workflow:1', 'step:4', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (38, 5, 'default', 1796645402.0131376, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.0016336, 1796645402.0131376, NULL, 2658258225350814, NULL, 'workflow:1', 'step:5', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (39, 5, 'default', 1796645402.0330865, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.0210454, 1796645402.0330865, NULL, 2658258225350814, NULL, 'workflow:1', 'step:6', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (40, 5, 'default', 1796645402.0534785, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.0448725, 1796645402.0534785, NULL, 2658258225350814, NULL, 'workflow:1', 'step:7', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (41, 5, 'default', 1796645402.0762947, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.0624506, 1796645402.0762947, NULL, 2658258225350814, NULL, 'workflow:1', 'step:8', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (42, 5, 'default', 1796645402.1614347, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.1171005, 1796645402.1614347, NULL, 2658258225350814, NULL, 'workflow:1', 'step:9', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (43, 5, 'default', 1796645402.2534175, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.1878865, 1796645402.2534175, NULL, 2658258225350814, NULL, 'workflow:1', 'step:10', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (44, 5, 'default', 1796645402.3220825, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.2971475, 1796645402.3220825, NULL, 2658258225350814, NULL, 'workflow:1', 'step:11', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (45, 5, 'default', 1796645402.3752847, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.3420465, 1796645402.3752847, NULL, 2658258225350814, NULL, 'workflow:1', 'step:12', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (46, 5, 'default', 1796645402.4322906, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.3937685, 1796645402.4322906, NULL, 2658258225350814, NULL, 'workflow:1', 'step:13', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (47, 5, 'default', 1796645402.5081475, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.4596975, 1796645402.5081475, NULL, 2658258225350814, NULL, 'workflow:1', 'step:14', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (48, 5, 'default', 1796645402.5795815, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.5447345, 1796645402.5795815, NULL, 2658258225350814, NULL, 'workflow:1', 'step:15', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (49, 5, 'default', 1796645402.6517045, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.6085715, 1796645402.6517045, NULL, 2658258225350814, NULL, 'workflow:1', 'step:16', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (50, 5, 'default', 1796645402.7268095, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.6765707, 1796645402.7268095, NULL, 2658258225350814, NULL, 'workflow:1', 'step:17', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (51, 5, 'default', 1796645402.7912686, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.7535365, 1796645402.7912686, NULL, 2658258225350814, NULL, 'workflow:1', 'step:18', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (52, 5, 'default', 1796645402.8451736, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.8156946, 1796645402.8451736, NULL, 2658258225350814, NULL, 'workflow:1', 'step:19', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (53, 5, 'default', 1796645402.9184437, 2, 'call:tests.proof.version_15.jobs.square', 1, 1, 0, 2, 1796645401.8124166, 1796645401.8124166, 1796645402.8675215, 1796645402.9184437, NULL, 2658258225350814, NULL, 'workflow:1', 'step:20', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (56, 8, 'default', 1796645403.1350355, 2, 'call:tests.proof.version_15.jobs.refuse', 1, 1, 0, 2, 1796645403.0418155, 1796645403.0418155, 1796645403.1169915, 1796645403.1350355, NULL, 2658258225350814, NULL, 'workflow:1', 'caught', '{"tags":{"tenant":7}}', NULL, NULL, NULL, '{}');
INSERT INTO queuety_jobs VALUES (59, 5, 'default', 1796645403.6996315, 1, 'tests.proof.version_15.jobs.AddMember', 1, 3, 0, 25, 1796645403.4712505, 1796645403.4712505, 1796645403.6171346, 1796645403.6996315, NULL, 27685572321247, NULL, 'batch:1', NULL, NULL, NULL, NULL, '"member, adding"', '{"text":"member, adding"}');
INSERT INTO queuety_jobs VALUES (60, 1, 'default', 1796731803.6494246, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 24, 1796645403.6494246, 1796731803.6494246, NULL, NULL, 2851712058875876657, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, added"}');
INSERT INTO queuety_jobs VALUES (61, 0, 'default', 1.0, 1, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 34, 1796645403.8209267, 1796645403.8209267, NULL, NULL, 603763903824456696, NULL, NULL, 'batch:1', NULL, NULL, NULL, NULL, NULL, '{"text":"member, not yet counted"}');
INSERT INTO queuety_jobs VALUES (62, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.8472226, 1796645403.8472226, NULL, NULL, 3258266834226641144, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 0"}');
INSERT INTO queuety_jobs VALUES (63, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.8615625, 1796645403.8615625, NULL, NULL, 856181711685156283, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 1"}');
INSERT INTO queuety_jobs VALUES (64, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.8777235, 1796645403.8777235, NULL, NULL, 961413652142656196, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 2"}');
INSERT INTO queuety_jobs VALUES (65, 0, 'fair', 2.4170165543729, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.8834956, 1796645403.8834956, NULL, NULL, 106888711588751082, NULL, NULL, NULL, NULL, '{"fair_key":"large","fair_weight":2.0}', NULL, NULL, NULL, '{"text":"large 3"}');
INSERT INTO queuety_jobs VALUES (66, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.9075305, 1796645403.9075305, NULL, NULL, 251583178421629269, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 0"}');
INSERT INTO queuety_jobs VALUES (67, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.9374266, 1796645403.9374266, NULL, NULL, 3325147312093002160, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 1"}');
INSERT INTO queuety_jobs VALUES (68, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.9529486, 1796645403.9529486, NULL, NULL, 214773612298221934, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 2"}');
INSERT INTO queuety_jobs VALUES (69, 0, 'fair', 2.3109084090281, 2, 'tests.proof.version_15.jobs.Say', 0, 3, 0, 18, 1796645403.9818187, 1796645403.9818187, NULL, NULL, 583489096843614890, NULL, NULL, NULL, NULL, '{"fair_key":"small","fair_weight":1.0}', NULL, NULL, NULL, '{"text":"small 3"}');
INSERT INTO queuety_lost_workers VALUES (3, 'worker.example', 26080, 1796644800.9605474);
INSERT INTO queuety_permits VALUES (1, 'window/86400:shared', NULL, 1, 86400.0, 1796731801.2488365);
INSERT INTO queuety_permits VALUES (2, 'window/86400:shared', NULL, 1, 86400.0, 1796731801.2653246);
INSERT INTO queuety_purge_timers VALUES (4, 1796652601.2800925);
INSERT INTO queuety_rollups VALUES (29944090, 433479151991318477, 'default', 'tests.proof.version_15.jobs.Say', 0, 1, 0.0037078857421875, 0.0037078857421875, 0.0, '{"-64":1}');
INSERT INTO queuety_rollups VALUES (29944090, 3643805258265793332, 'default', 'tests.proof.version_15.jobs.AddMember', 1, 0, 0.06628833099989606, 0.06628833099989606, 0.1297750473022461, '{"-31":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'call:tests.proof.version_15.jobs.refuse', 0, 1, 0.00011114599988104601, 0.00011114599988104601, 0.05972099304199219, '{"-105":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'call:tests.proof.version_15.jobs.square', 23, 0, 0.01595277599972178, 0.005893793000041114, 9.590147256851196, '{"-94":3,"-102":4,"-104":3,"-96":2,"-101":2,"-103":2,"-76":1,"-65":1,"-100":2,"-99":1,"-71":1,"-59":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'durable:booking', 1, 0, 0.0004444710000370833, 0.0004444710000370833, 0.24538683891296387, '{"-89":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'durable:report', 6, 0, 0.003560813999911261, 0.0011423280000144587, 1.5283710956573486, '{"-85":1,"-80":1,"-94":1,"-78":1,"-93":2}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'durable:squares', 4, 0, 0.003787491000139198, 0.002307521000147972, 0.16301918029785156, '{"-70":1,"-80":1,"-93":1,"-96":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'durable:stumble', 2, 0, 0.0009170629998607183, 0.0005429969999113382, 0.29601526260375977, '{"-91":1,"-86":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'step:tests.proof.version_15.jobs.invert', 1, 1, 0.007129109999823413, 0.007036311999854661, 0.5402100086212158, '{"-57":1,"-107":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'tests.proof.version_15.jobs.Emit', 0, 1, 0.000803394999820739, 0.000803394999820739, 0.2736849784851074, '{"-82":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'tests.proof.version_15.jobs.FailOnce', 0, 2, 0.0005191209997974511, 0.0004324029998770129, 0.33175015449523926, '{"-89":1,"-107":1}');
INSERT INTO queuety_rollups VALUES (29944090, 4390255290683294584, 'default', 'tests.proof.version_15.jobs.Say', 4, 0, 0.000661392999745658, 0.00032411199981652317, 0.6974310874938965, '{"-106":1,"-92":1,"-101":1,"-107":1}');
INSERT INTO queuety_schedules VALUES ('paused', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow"}', 1796645403.9957526, NULL, NULL, NULL, '["tests.proof.version_15.jobs.Say","{\\"text\\":\\"scheduled\\"}","default",1,3,"{\\"expires_after\\":86400.0,\\"tags\\":{\\"tenant\\":9}}",0,null,[],null,null,null,null,[]]', 1796645404.0312827);
INSERT INTO queuety_schedules VALUES ('starts a run', '{"cron":null,"every":86400.0,"timezone":"UTC","overlap":"allow","starts_run":true}', 1796645404.0372946, NULL, NULL, NULL, '["workflow:squares","{\\"state\\":{\\"count\\":0},\\"plan\\":{\\"name\\":\\"squares\\",\\"steps\\":[{\\"kind\\":\\"durable\\",\\"work\\":[[[\\"durable:squares\\",\\"{}\\",\\"default\\",1,10,null,0,null,[],null,null,null,null,[]],0]]}],\\"version\\":1}}","default",1,3,null,0,null,[],null,null,null,null,[]]', NULL);
INSERT INTO queuety_sequence_heads VALUES ('9af211329b2fc82e5efe906062c73008', 7);
INSERT INTO queuety_sequence_members VALUES (7, '9af211329b2fc82e5efe906062c73008', 7, 0);
INSERT INTO queuety_sequence_members VALUES (8, '9af211329b2fc82e5efe906062c73008', 8, 0);
INSERT INTO queuety_sequence_members VALUES (9, '9af211329b2fc82e5efe906062c73008', 9, 0);
INSERT INTO queuety_stream_pages VALUES (-5, 1, 26, 1313790646709088222, 1, 1, 'square', '0');
INSERT INTO queuety_stream_pages VALUES (-5, 2, 29, 751314975978962110, 1, 1, 'square', '1');
INSERT INTO queuety_stream_pages VALUES (-5, 3, 31, 1279891205274529952, 1, 1, 'square', '2');
INSERT INTO queuety_stream_pages VALUES (-1, 1, 34, 842341947515130662, 1, 1, 'square', '100');
INSERT INTO queuety_stream_pages VALUES (-1, 2, 35, 2164843941267873440, 1, 1, 'square', '101');
INSERT INTO queuety_stream_pages VALUES (-1, 3, 36, 2394605417049705569, 1, 1, 'square', '102');
INSERT INTO queuety_stream_pages VALUES (-1, 4, 37, 2408034225490202990, 1, 1, 'square', '103');
INSERT INTO queuety_stream_pages VALUES (-1, 5, 38, 197132960280406264, 1, 1, 'square', '104');
INSERT INTO queuety_stream_pages VALUES (-1, 6, 39, 2890245273388870461, 1, 1, 'square', '105');
INSERT INTO queuety_stream_pages VALUES (-1, 7, 40, 2189488067938332294, 1, 1, 'square', '106');
INSERT INTO queuety_stream_pages VALUES (-1, 8, 41, 819839048470575177, 1, 1, 'square', '107');
INSERT INTO queuety_stream_pages VALUES (-1, 9, 42, 934902415444368035, 1, 1, 'square', '108');
INSERT INTO queuety_stream_pages VALUES (-1, 10, 43, 2432065398890689520, 1, 1, 'square', '109');
INSERT INTO queuety_stream_pages VALUES (-1, 11, 44, 4407510625778461312, 1, 1, 'square', '110');
INSERT INTO queuety_stream_pages VALUES (-1, 12, 45, 2373079591722845163, 1, 1, 'square', '111');
INSERT INTO queuety_stream_pages VALUES (-1, 13, 46, 4028379834027004580, 1, 1, 'square', '112');
INSERT INTO queuety_stream_pages VALUES (-1, 14, 47, 599835591512898779, 1, 1, 'square', '113');
INSERT INTO queuety_stream_pages VALUES (-1, 15, 48, 3654300589580103406, 1, 1, 'square', '114');
INSERT INTO queuety_stream_pages VALUES (-1, 16, 49, 2414133224715221623, 1, 1, 'square', '115');
INSERT INTO queuety_stream_pages VALUES (-1, 17, 50, 3633203362118858935, 1, 1, 'square', '116');
INSERT INTO queuety_stream_pages VALUES (-1, 18, 51, 3601200308957395380, 1, 1, 'square', '117');
INSERT INTO queuety_stream_pages VALUES (-1, 19, 52, 3945534808487533003, 1, 1, 'square', '118');
INSERT INTO queuety_stream_pages VALUES (-1, 20, 53, 4525247801633508392, 1, 1, 'square', '119');
INSERT INTO queuety_stream_pages VALUES (5, 1, 5, 1744877359150547017, 1, 1, NULL, '{"attempt":1}');
INSERT INTO queuety_streams VALUES (-5, 3, NULL);
INSERT INTO queuety_streams VALUES (-1, 20, NULL);
INSERT INTO queuety_streams VALUES (5, 1, NULL);
INSERT INTO queuety_turns VALUES ('default', '{"2":[2,2.0,1]}');
INSERT INTO queuety_unique_keys VALUES ('2962f1133cb65cdc93157765403bb30065149ac1798ec97b2c0ca1d40005186a', 3);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616', 6);
INSERT INTO queuety_unique_keys VALUES ('debounce:cb9026803ac62ff5e5672da7a3d6fc3d013a62e7e4fb2aefb3007ba8e9004616/claim', 6);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1796645401.1454606, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1796645401.1740606, 'signal_received', NULL, NULL, 'draft
"first"');
INSERT INTO queuety_workflow_events VALUES (3, 2, 1796645401.1768897, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 3, 1796645401.1807535, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (5, 4, 1796645401.1857996, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 4, 1796645401.1857996, 'step_started', 'invert', NULL, 'waits for 2');
INSERT INTO queuety_workflow_events VALUES (7, 5, 1796645401.4094436, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (8, 1, 1796645401.4094436, 'step_started', 'squares', NULL, 'run 5');
INSERT INTO queuety_workflow_events VALUES (9, 2, 1796645401.4311135, 'step_started', 'sleep', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (10, 3, 1796645401.4406915, 'step_started', 'FailOnce', 25, NULL);
INSERT INTO queuety_workflow_events VALUES (11, 4, 1796645401.4770756, 'item_failed', 'invert', 23, 'item 1: ZeroDivisionError: division by zero');
INSERT INTO queuety_workflow_events VALUES (12, 4, 1796645401.4770756, 'step_completed', 'invert', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (13, 4, 1796645401.4770756, 'step_started', 'approve', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (14, 5, 1796645401.4997807, 'step_started', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (15, 3, 1796645401.5167356, 'step_failed', 'FailOnce', 25, 'RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (16, 5, 1796645401.5486426, 'step_completed', 'square', 26, NULL);
INSERT INTO queuety_workflow_events VALUES (17, 3, 1796645401.5784466, 'failed', 'FailOnce', 25, 'step ''FailOnce'': RuntimeError: the first attempt fails');
INSERT INTO queuety_workflow_events VALUES (18, 5, 1796645401.5974646, 'step_started', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (19, 5, 1796645401.6242695, 'step_completed', 'square', 29, NULL);
INSERT INTO queuety_workflow_events VALUES (20, 5, 1796645401.6480377, 'step_started', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (21, 5, 1796645401.6892185, 'step_completed', 'square', 31, NULL);
INSERT INTO queuety_workflow_events VALUES (22, 5, 1796645401.7451735, 'completed', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (23, 1, 1796645401.7451735, 'step_completed', 'squares', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (24, 1, 1796645401.8124166, 'step_started', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (25, 1, 1796645401.8124166, 'step_started', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (26, 1, 1796645401.8124166, 'step_started', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (27, 1, 1796645401.8124166, 'step_started', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (28, 1, 1796645401.8124166, 'step_started', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (29, 1, 1796645401.8124166, 'step_started', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (30, 1, 1796645401.8124166, 'step_started', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (31, 1, 1796645401.8124166, 'step_started', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (32, 1, 1796645401.8124166, 'step_started', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (33, 1, 1796645401.8124166, 'step_started', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (34, 1, 1796645401.8124166, 'step_started', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (35, 1, 1796645401.8124166, 'step_started', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (36, 1, 1796645401.8124166, 'step_started', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (37, 1, 1796645401.8124166, 'step_started', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (38, 1, 1796645401.8124166, 'step_started', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (39, 1, 1796645401.8124166, 'step_started', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (40, 1, 1796645401.8124166, 'step_started', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (41, 1, 1796645401.8124166, 'step_started', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (42, 1, 1796645401.8124166, 'step_started', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (43, 1, 1796645401.8124166, 'step_started', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (44, 1, 1796645401.8976974, 'step_completed', 'square', 34, NULL);
INSERT INTO queuety_workflow_events VALUES (45, 1, 1796645401.9479885, 'step_completed', 'square', 35, NULL);
INSERT INTO queuety_workflow_events VALUES (46, 1, 1796645401.9734616, 'step_completed', 'square', 36, NULL);
INSERT INTO queuety_workflow_events VALUES (47, 1, 1796645401.9943645, 'step_completed', 'square', 37, NULL);
INSERT INTO queuety_workflow_events VALUES (48, 1, 1796645402.0131376, 'step_completed', 'square', 38, NULL);
INSERT INTO queuety_workflow_events VALUES (49, 1, 1796645402.0330865, 'step_completed', 'square', 39, NULL);
INSERT INTO queuety_workflow_events VALUES (50, 1, 1796645402.0534785, 'step_completed', 'square', 40, NULL);
INSERT INTO queuety_workflow_events VALUES (51, 1, 1796645402.0762947, 'step_completed', 'square', 41, NULL);
INSERT INTO queuety_workflow_events VALUES (52, 1, 1796645402.1614347, 'step_completed', 'square', 42, NULL);
INSERT INTO queuety_workflow_events VALUES (53, 1, 1796645402.2534175, 'step_completed', 'square', 43, NULL);
INSERT INTO queuety_workflow_events VALUES (54, 1, 1796645402.3220825, 'step_completed', 'square', 44, NULL);
INSERT INTO queuety_workflow_events VALUES (55, 1, 1796645402.3752847, 'step_completed', 'square', 45, NULL);
INSERT INTO queuety_workflow_events VALUES (56, 1, 1796645402.4322906, 'step_completed', 'square', 46, NULL);
INSERT INTO queuety_workflow_events VALUES (57, 1, 1796645402.5081475, 'step_completed', 'square', 47, NULL);
INSERT INTO queuety_workflow_events VALUES (58, 1, 1796645402.5795815, 'step_completed', 'square', 48, NULL);
INSERT INTO queuety_workflow_events VALUES (59, 1, 1796645402.6517045, 'step_completed', 'square', 49, NULL);
INSERT INTO queuety_workflow_events VALUES (60, 1, 1796645402.7268095, 'step_completed', 'square', 50, NULL);
INSERT INTO queuety_workflow_events VALUES (61, 1, 1796645402.7912686, 'step_completed', 'square', 51, NULL);
INSERT INTO queuety_workflow_events VALUES (62, 1, 1796645402.8451736, 'step_completed', 'square', 52, NULL);
INSERT INTO queuety_workflow_events VALUES (63, 1, 1796645402.9184437, 'step_completed', 'square', 53, NULL);
INSERT INTO queuety_workflow_events VALUES (64, 1, 1796645403.0418155, 'step_started', 'refuse', 56, NULL);
INSERT INTO queuety_workflow_events VALUES (65, 1, 1796645403.1350355, 'step_failed', 'refuse', 56, 'ValueError: refused');
INSERT INTO queuety_workflow_events VALUES (66, 1, 1796645403.2453756, 'step_started', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (67, 1, 1796645403.2453756, 'step_completed', 'draft', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (68, 1, 1796645403.3707356, 'step_started', 'approve, reject', NULL, NULL);
INSERT INTO queuety_workflow_histories VALUES (1, 1, 24, '[[0,1796645401.1454606,"8a8ed4b2312bf6729238f1b1"],[1,0,"call","squares","e25457b779c33c0a",5,false],[2,0,1796645401.7451735,5,0],[1,1,"step","tests.proof.version_15.jobs.square","120d7cdb18dcdbfd",0,false],[1,2,"step","tests.proof.version_15.jobs.square","daf4bcf00bfb2c2b",0,false],[1,3,"step","tests.proof.version_15.jobs.square","bdea5cef32db02b9",0,false],[1,4,"step","tests.proof.version_15.jobs.square","c21137336cf11294",0,false],[1,5,"step","tests.proof.version_15.jobs.square","b2cce4866a46d0cf",0,false],[1,6,"step","tests.proof.version_15.jobs.square","357064ebd8f81ac1",0,false],[1,7,"step","tests.proof.version_15.jobs.square","ea5f7c7fe106353f",0,false],[1,8,"step","tests.proof.version_15.jobs.square","a4cc47806eab82c0",0,false],[1,9,"step","tests.proof.version_15.jobs.square","e85995a640ff53c3",0,false],[1,10,"step","tests.proof.version_15.jobs.square","8d846fbaf97e6dff",0,false],[1,11,"step","tests.proof.version_15.jobs.square","eeed0034553c54ab",0,false],[1,12,"step","tests.proof.version_15.jobs.square","33b92d5ba1539658",0,false],[1,13,"step","tests.proof.version_15.jobs.square","6cda95367f356b3e",0,false],[1,14,"step","tests.proof.version_15.jobs.square","e1a585a03b5e0bf8",0,false],[1,15,"step","tests.proof.version_15.jobs.square","4145e6d0db71d06b",0,false],[1,16,"step","tests.proof.version_15.jobs.square","e0c313629380eafe",0,false],[1,17,"step","tests.proof.version_15.jobs.square","8de63394734966a4",0,false],[1,18,"step","tests.proof.version_15.jobs.square","b76a115646e80a24",0,false],[1,19,"step","tests.proof.version_15.jobs.square","8e08a199a63beb5e",0,false],[1,20,"step","tests.proof.version_15.jobs.square","3acf4748077ee659",0,false],[2,1,1796645401.8976974,10000,34]]');
INSERT INTO queuety_workflow_keys VALUES ('2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1);
INSERT INTO queuety_workflow_runs VALUES (1, 'report', 'waiting', NULL, NULL, '2f3b25e933885010b1daf5d887de41806b456aedfdf9ab040e6a2af761ffc2e1', 1796645401.1454606, NULL, NULL, 1799237403.3707356, 2608, '{"phase":1,"round":{"child":5},"used":{"cost_units":25,"transitions":24,"started_workflows":1,"for_each_items":20},"durable":{"length":48,"recent":[[2,2,1796645401.9479885,10201,35],[2,3,1796645401.9734616,10404,36],[2,4,1796645401.9943645,10609,37],[2,5,1796645402.0131376,10816,38],[2,6,1796645402.0330865,11025,39],[2,7,1796645402.0534785,11236,40],[2,8,1796645402.0762947,11449,41],[2,9,1796645402.1614347,11664,42],[2,10,1796645402.2534175,11881,43],[2,11,1796645402.3220825,12100,44],[2,12,1796645402.3752847,12321,45],[2,13,1796645402.4322906,12544,46],[2,14,1796645402.5081475,12769,47],[2,15,1796645402.5795815,12996,48],[2,16,1796645402.6517045,13225,49],[2,17,1796645402.7268095,13456,50],[2,18,1796645402.7912686,13689,51],[2,19,1796645402.8451736,13924,52],[2,20,1796645402.9184437,14161,53],[1,21,"step","tests.proof.version_15.jobs.refuse","01e7b720ff566d53",0,false],[3,21,1796645403.1350355,"ValueError","refused",56],[1,22,"wait_for_signal","draft","",0,false],[2,22,1796645403.2453756,["draft","first"],0],[1,23,"wait_for_signal","approve, reject","",0,false]],"epoch":231288715038789,"step":"approve, reject","waits":[[23,"approve, reject",["approve","reject"],1799237403.3707356]],"jobs_above":58}}', '{"name":"report","steps":[{"kind":"durable","work":[[["durable:report","{}","default",1,10,"{\\"tags\\":{\\"tenant\\":7}}",0,null,[],null,null,null,null,[]],0]],"share_budget":true}],"budgets":{"cost_units":100},"version":2,"step_options":{"max_attempts":1},"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\\"text\\":\\"after the report\\"}","default",1,3,"{\\"tags\\":{\\"tenant\\":7}}",0,null,[],null,null,null,null,[]]]},"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_runs VALUES (2, 'booking', 'waiting', NULL, NULL, NULL, 1796645401.1768897, NULL, NULL, 1828181401.4311135, 294, '{"phase":1,"round":{},"used":{"cost_units":0,"transitions":1,"started_workflows":0,"for_each_items":0},"durable":{"length":2,"recent":[[0,1796645401.1768897,"df0c9d76300cd2e8eed32798"],[1,0,"sleep","","",0,false]],"epoch":261489582784247,"step":"sleep","waits":[[0,"sleep",[],1828181401.4311135]],"jobs_above":20}}', '{"name":"booking","steps":[{"kind":"durable","work":[[["durable:booking","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"hooks":{"on_cancel":[["tests.proof.version_15.jobs.Say","{\\"text\\":\\"booking cancelled\\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"card":{"***":{}},"$queuety":{"key":"97411455","token":"gAAAAABrNDJNmOErulSnJbJI3B1u2WZ8J4kgKPEyv0NnQzs5vQ-yiRyLdHAbrvcBGBsFKA_uzXmZNH75pXXBhNso0kmUCfSOh76JKXW-szz-xQQtv9RthYl-maV3a0ER86lFlSbobeX4","cipher":"fernet"}}');
INSERT INTO queuety_workflow_runs VALUES (3, 'stumble', 'failed', NULL, NULL, NULL, 1796645401.1807535, 1796645401.5784466, NULL, NULL, 197, '{"phase":2,"round":{"job_id":25},"used":{"cost_units":1,"transitions":1,"started_workflows":0,"for_each_items":0},"error":"step ''FailOnce'': RuntimeError: the first attempt fails","durable":{"length":3,"recent":[[0,1796645401.1807535,"1d46fa25dbb9bbaed3900a4a"],[1,0,"step","tests.proof.version_15.jobs.FailOnce","fd34ae941f441e5a",0,false],[3,0,1796645401.5167356,"RuntimeError","the first attempt fails",25]],"epoch":128391952497735,"has_news":true,"step":"FailOnce","stopped_at":0,"failures":{"0":[2,25,0]},"jobs_above":27,"raised":["RuntimeError","the first attempt fails"]}}', '{"name":"stumble","steps":[{"kind":"durable","work":[[["durable:stumble","{}","default",1,10,null,0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1}}', '{}');
INSERT INTO queuety_workflow_runs VALUES (4, 'inverses', 'waiting', NULL, NULL, NULL, 1796645401.1857996, NULL, NULL, 1796731801.4770756, 138, '{"position":1,"phase":1,"round":{"wake_at":1796731801.4770756},"used":{"cost_units":2,"for_each_items":2,"transitions":2},"completed":[0]}', '{"name":"inverses","steps":[{"kind":"for_each","name":"invert","work":[[["step:tests.proof.version_15.jobs.invert","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]],"key":"numbers","result_key":"inverses","settles":true},{"kind":"wait_for_signal","name":"approve","result_key":"signal","seconds":86400.0,"signal":"approve","any_of":["approve","reject"],"on_timeout":"late"},{"kind":"then","name":"late","work":[[["step:tests.proof.version_15.jobs.note_timeout","{}","default",1,1,null,0,null,[],null,null,null,null,[]],1]]}],"version":3,"hooks":{"finally":[["tests.proof.version_15.jobs.Say","{\\"text\\":\\"after the inverses\\"}","default",1,3,null,0,null,[],null,null,null,null,[]]]}}', '{"numbers":[2,0],"inverses":[{"value":0.5,"error":null},{"value":null,"error":{"type":"ZeroDivisionError","message":"division by zero"}}]}');
INSERT INTO queuety_workflow_runs VALUES (5, 'squares', 'completed', 1, 1, NULL, 1796645401.4094436, 1796645401.7451735, 1796645401.7451735, NULL, 380, '{"phase":1,"round":{},"used":{"cost_units":3,"transitions":3,"started_workflows":0,"for_each_items":0},"awaited_by":1,"durable":{"length":8,"recent":[[0,1796645401.4094436,"ea8b853b8bf19770e711d20c"],[1,0,"step","tests.proof.version_15.jobs.square","30b230278f74b3b1",0,false],[2,0,1796645401.5486426,0,26],[1,1,"step","tests.proof.version_15.jobs.square","adba8d0837ba8f4c",0,false],[2,1,1796645401.6242695,1,29],[1,2,"step","tests.proof.version_15.jobs.square","47864e503672f7f1",0,false],[2,2,1796645401.6892185,4,31],[7,5]],"epoch":122029625682651,"jobs_above":32,"is_over":true}}', '{"name":"squares","steps":[{"kind":"durable","work":[[["durable:squares","{}","default",1,10,"{\\"tags\\":{\\"tenant\\":7}}",0.0,null,[],null,null,null,null,[]],0]]}],"version":1,"step_options":{"max_attempts":1},"spends_from_parent":true,"tags":{"tenant":7}}', '{"count":3}');
INSERT INTO queuety_workflow_signal_keys VALUES ('88d659a437c886adc85b6077e06ffcf0020c5ee6f2df1a58b374838fb5338d77', 1, 1094340314857901775);
INSERT INTO queuety_workflow_tags VALUES (1, 1, 'tenant=7');
INSERT INTO queuety_workflow_tags VALUES (2, 5, 'tenant=7');
