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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_batches_settled ON queuety_batches (settled_at);
CREATE TABLE IF NOT EXISTS queuety_controls (
	kind VARCHAR(191) NOT NULL,
	name VARCHAR(255) NOT NULL,
	value BIGINT NOT NULL,
	PRIMARY KEY (kind, name)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_edges (
	id BIGINT NOT NULL AUTO_INCREMENT,
	parent_id BIGINT NOT NULL,
	child_id BIGINT NOT NULL,
	met SMALLINT NOT NULL,
	unlinked SMALLINT,
	PRIMARY KEY (id)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_errors_job ON queuety_errors (job_id);
CREATE TABLE IF NOT EXISTS queuety_gates (
	gate VARCHAR(255) NOT NULL,
	used BIGINT NOT NULL,
	capacity BIGINT,
	scout BIGINT,
	wake_at DOUBLE NOT NULL,
	PRIMARY KEY (gate)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_schedules (
	name VARCHAR(191) NOT NULL,
	timing LONGTEXT NOT NULL,
	counted_from DOUBLE NOT NULL,
	declared_until DOUBLE,
	last_run_at DOUBLE,
	last_job_id BIGINT,
	job LONGTEXT NOT NULL,
	PRIMARY KEY (name)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_schema (
	version INTEGER NOT NULL,
	PRIMARY KEY (version)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_unique_keys (
	digest VARCHAR(191) NOT NULL,
	job_id BIGINT NOT NULL,
	PRIMARY KEY (digest)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_workflow_events (
	id BIGINT NOT NULL AUTO_INCREMENT,
	run_id BIGINT NOT NULL,
	at DOUBLE NOT NULL,
	type VARCHAR(191) NOT NULL,
	step VARCHAR(191),
	job_id BIGINT,
	detail LONGTEXT,
	PRIMARY KEY (id)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_events_run ON queuety_workflow_events (run_id, id);
CREATE TABLE IF NOT EXISTS queuety_workflow_keys (
	digest VARCHAR(191) NOT NULL,
	run_id BIGINT NOT NULL,
	PRIMARY KEY (digest)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE TABLE IF NOT EXISTS queuety_workflow_outputs (
	id BIGINT NOT NULL AUTO_INCREMENT,
	run_id BIGINT NOT NULL,
	entries LONGTEXT NOT NULL,
	PRIMARY KEY (id)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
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
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_signals_run ON queuety_workflow_signals (run_id, name, id);
CREATE INDEX queuety_workflow_signals_unheard ON queuety_workflow_signals (unheard);
CREATE TABLE IF NOT EXISTS queuety_workflow_states (
	run_id BIGINT NOT NULL,
	state LONGTEXT NOT NULL,
	PRIMARY KEY (run_id)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
INSERT INTO queuety_schema (version) VALUES (1);
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1767614401.8085277, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_1.jobs.Say","{\\"text\\":\\"after the batch\\"}","default",1,3,"{\\"has_failed_hook\\":true}",0,null,[],null,null,null,null]]}');
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_edges VALUES (1, 6, 7, 0, NULL);
INSERT INTO queuety_errors VALUES (1, 5, 1, 1767614402.0743878, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (2, 6, 1, 1767614402.1371877, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 19, 0, 1767614403.09649, 'Bury', NULL, 'buried by hand', '');
INSERT INTO queuety_gates VALUES ('group:reports', 1, 1, NULL, 1000000000000000.0);
INSERT INTO queuety_gates VALUES ('window/86400:tests.proof.version_1.jobs.Say', 1, 1, NULL, 1767700802.2927108);
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1770206402.002678, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 20, 1767614401.6838698, 1767614401.6838698, 1767614401.9718337, 1767614402.002678, NULL, 3910124732382756, NULL, NULL, NULL, '{"unique_key":"ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0","unique_for":2592000.0,"has_failed_hook":true}', NULL, NULL, '"completed"', '{"text":"completed"}');
INSERT INTO queuety_jobs VALUES (2, 6, 'default', 1767614402.0404117, 2, 'tests.proof.version_1.jobs.Skipped', 1, 3, 0, 18, 1767614401.7097228, 1767614401.7097228, 1767614402.015833, 1767614402.0404117, NULL, 3910124732382756, NULL, NULL, NULL, '{"has_failed_hook":true}', 'a middleware did not call next', NULL, NULL, '{"text":"skipped"}');
INSERT INTO queuety_jobs VALUES (3, 7, 'default', 1767614401.7277968, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 20, 1767614401.7122228, 1767614401.7122228, NULL, 1767614401.7277968, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"cancelled"}');
INSERT INTO queuety_jobs VALUES (4, 1, 'default', 1767700801.7573779, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 18, 1767614401.7573779, 1767700801.7573779, NULL, NULL, 2033406339987098388, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"delayed"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1767700802.0743878, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 3, 0, 21, 1767614401.7729008, 1767700802.0743878, 1767614402.041978, NULL, NULL, 3910124732382756, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0},"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"in backoff"}');
INSERT INTO queuety_jobs VALUES (6, 8, 'default', 1767614402.1371877, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 1, 1, 17, 1767614401.774253, 1767614401.774253, 1767614402.0970109, 1767614402.1371877, NULL, 3910124732382756, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"buried"}');
INSERT INTO queuety_jobs VALUES (7, 2, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 1, 0, 18, 1767614401.774253, 1767614401.774253, NULL, NULL, 2414141505373408302, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"waiting"}');
INSERT INTO queuety_jobs VALUES (8, 5, 'default', 1767614402.2723138, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 27, 1767614401.793563, 1767614401.793563, 1767614402.2000268, 1767614402.2723138, NULL, 3910124732382756, NULL, NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, '"within its limit"', '{"text":"within its limit"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 15, 1767614401.7941709, 1767614401.7941709, NULL, NULL, NULL, NULL, 'window/86400:tests.proof.version_1.jobs.Say', NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"held"}');
INSERT INTO queuety_jobs VALUES (10, 5, 'default', 1767614402.4617517, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 23, 1767614401.8085277, 1767614401.8085277, 1767614402.4101877, 1767614402.4617517, NULL, 3910124732382756, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, '"member, done"', '{"text":"member, done"}');
INSERT INTO queuety_jobs VALUES (11, 1, 'default', 1767700801.8085277, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 26, 1767614401.8085277, 1767700801.8085277, NULL, NULL, 1712107030568790766, NULL, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"member, delayed"}');
INSERT INTO queuety_jobs VALUES (12, 5, 'default', 1767614402.5767508, 2, 'step:tests.proof.version_1.jobs.plan', 1, 3, 0, 49, 1767614401.8317847, 1767614401.8317847, 1767614402.5119808, 1767614402.5767508, NULL, 3910124732382756, NULL, 'workflow:1', '234475854298605:0', NULL, NULL, NULL, '{"numbers":[1,2,3]}', '{"workflow":1,"round":234475854298605,"state":{}}');
INSERT INTO queuety_jobs VALUES (14, 5, 'default', 1767614402.7291718, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614402.5767508, 1767614402.5767508, 1767614402.640637, 1767614402.7291718, NULL, 3910124732382756, NULL, 'workflow:1', '221918171053176:0', NULL, NULL, NULL, '1', '{"workflow":1,"round":221918171053176,"item":1}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1767614402.8047798, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614402.5767508, 1767614402.5767508, 1767614402.7638087, 1767614402.8047798, NULL, 3910124732382756, NULL, 'workflow:1', '221918171053176:1', NULL, NULL, NULL, '4', '{"workflow":1,"round":221918171053176,"item":2}');
INSERT INTO queuety_jobs VALUES (16, 5, 'default', 1767614402.8721988, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614402.5767508, 1767614402.5767508, 1767614402.8314939, 1767614402.8721988, NULL, 3910124732382756, NULL, 'workflow:1', '221918171053176:2', NULL, NULL, NULL, '9', '{"workflow":1,"round":221918171053176,"item":3}');
INSERT INTO queuety_jobs VALUES (17, 4, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 21, 1767614403.0398028, 1767614403.0398028, 1767614403.0631099, NULL, 993690036014511719, 3, NULL, NULL, NULL, '{"concurrency_group":"reports","concurrency_limit":1,"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"processing"}');
INSERT INTO queuety_jobs VALUES (18, 0, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 34, 1767614403.0753818, 1767614403.0753818, NULL, NULL, 4147837888654970968, NULL, NULL, NULL, NULL, '{"unique_key":"217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3","has_failed_hook":true}', NULL, NULL, NULL, '{"text":"ready: it''s \\\\ zażółć 🐘"}');
INSERT INTO queuety_jobs VALUES (19, 8, 'default', 1767614403.09649, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 21, 1767614403.0822227, 1767614403.0822227, NULL, 1767614403.09649, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true,"catch":"tests.proof.version_1.jobs.catch"}', NULL, NULL, NULL, '{"text":"hooks owed"}');
INSERT INTO queuety_jobs VALUES (20, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 106, 1767614403.09649, 1767614403.09649, NULL, NULL, 3446765497658808012, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":null}');
INSERT INTO queuety_jobs VALUES (21, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 136, 1767614403.09649, 1767614403.09649, NULL, NULL, 3446765497658808012, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":"tests.proof.version_1.jobs.catch"}');
INSERT INTO queuety_jobs VALUES (22, 0, 'mail', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 17, 1767614403.103196, 1767614403.103196, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"paused"}');
INSERT INTO queuety_permits VALUES (1, 'window/86400:tests.proof.version_1.jobs.Say', NULL, 1, 86400.0, 1767700802.2927108);
INSERT INTO queuety_permits VALUES (2, 'group:reports', 17, 1, 0.0, 1000000000000000.0);
INSERT INTO queuety_rollups VALUES (29460240, 643447066510300168, 'default', 'step:tests.proof.version_1.jobs.plan', 1, 0, 0.00029893400005676085, 0.00029893400005676085, 0.6720161437988281, '{"-93":1}');
INSERT INTO queuety_rollups VALUES (29460240, 643447066510300168, 'default', 'step:tests.proof.version_1.jobs.square', 3, 0, 0.005245948999800021, 0.0050800329995581706, 0.4855842590332031, '{"-60":1,"-108":2}');
INSERT INTO queuety_rollups VALUES (29460240, 643447066510300168, 'default', 'tests.proof.version_1.jobs.FailOnce', 0, 2, 0.00014595699940400664, 7.733499978712643e-05, 0.5880019664764404, '{"-110":1,"-109":1}');
INSERT INTO queuety_rollups VALUES (29460240, 643447066510300168, 'default', 'tests.proof.version_1.jobs.Say', 3, 0, 0.00014808899959461996, 5.905699981667567e-05, 1.23539400100708, '{"-112":2,"-119":1}');
INSERT INTO queuety_schedules VALUES ('nightly', '{"cron":"30 2 * * *","every":null,"timezone":"Europe/Warsaw","overlap":"allow"}', 1767614403.0078208, NULL, NULL, NULL, '["tests.proof.version_1.jobs.Say","{\\"text\\":\\"scheduled\\"}","default",1,3,"{\\"has_failed_hook\\":true}",0,null,[],null,null,null,null]');
INSERT INTO queuety_unique_keys VALUES ('217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3', 18);
INSERT INTO queuety_unique_keys VALUES ('ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0', 1);
INSERT INTO queuety_workers VALUES (3, 'worker.example', 12771, '[]', 1, 1, 1767614403.0434308, 1767614403.0434308, 1767614433.0434308);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1767614401.8317847, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1767614401.8317847, 'step_started', 'plan', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (3, 1, 1767614402.5767508, 'step_completed', 'plan', 12, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 1, 1767614402.5767508, 'step_started', 'square', NULL, 'waits for 3');
INSERT INTO queuety_workflow_events VALUES (5, 1, 1767614402.8721988, 'step_completed', 'square', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 1, 1767614402.8721988, 'step_started', 'approval', NULL, NULL);
INSERT INTO queuety_workflow_runs VALUES (1, 'sums', 'waiting', NULL, NULL, NULL, 1767614401.8317847, NULL, NULL, NULL, 37, '{"position":2,"phase":1,"round":{},"used":{"cost_units":4,"transitions":3,"for_each_items":3},"completed":[0,1]}', '{"name":"sums","steps":[{"kind":"then","name":"plan","work":[[["step:tests.proof.version_1.jobs.plan","","default",1,3,null,0,null,[],null,null,null,null],1]]},{"kind":"for_each","name":"square","work":[[["step:tests.proof.version_1.jobs.square","","default",1,3,null,0,null,[],null,null,null,null],1]],"key":"numbers","result_key":"squares"},{"kind":"wait_for_signal","name":"approval","result_key":"approval","signal":"approval"},{"kind":"then","name":"add_up","work":[[["step:tests.proof.version_1.jobs.add_up","","default",1,3,null,0,null,[],null,null,null,null],1]]}]}', '{"numbers":[1,2,3],"squares":[1,4,9]}');
