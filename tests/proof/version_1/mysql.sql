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
CREATE TABLE IF NOT EXISTS queuety_workflow_undos (
	id BIGINT NOT NULL AUTO_INCREMENT,
	run_id BIGINT NOT NULL,
	step_number INTEGER NOT NULL,
	output LONGTEXT NOT NULL,
	PRIMARY KEY (id)
) ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin;
CREATE INDEX queuety_workflow_undos_run ON queuety_workflow_undos (run_id, id);
INSERT INTO queuety_schema (version) VALUES (1);
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1767614400.2786825, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_1.jobs.Say","{\\"text\\":\\"after the batch\\"}","default",1,3,"{\\"has_failed_hook\\":true}",0,null,[],null,null,null,null]]}');
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_edges VALUES (1, 6, 7, 0, NULL);
INSERT INTO queuety_errors VALUES (1, 5, 1, 1767614400.3132155, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (2, 6, 1, 1767614400.3214536, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 19, 0, 1767614400.4162846, 'Bury', NULL, 'buried by hand', '');
INSERT INTO queuety_gates VALUES ('group:reports', 1, 1, NULL, 1000000000000000.0);
INSERT INTO queuety_gates VALUES ('window/86400:tests.proof.version_1.jobs.Say', 1, 1, NULL, 1767700800.3347855);
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1770206400.3029807, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 20, 1767614400.2528114, 1767614400.2528114, 1767614400.2982717, 1767614400.3029807, NULL, 3129030204021458, NULL, NULL, NULL, '{"unique_key":"ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0","unique_for":2592000.0,"has_failed_hook":true}', NULL, NULL, '"completed"', '{"text":"completed"}');
INSERT INTO queuety_jobs VALUES (2, 6, 'default', 1767614400.3080845, 2, 'tests.proof.version_1.jobs.Skipped', 1, 3, 0, 18, 1767614400.2562716, 1767614400.2562716, 1767614400.3044116, 1767614400.3080845, NULL, 3129030204021458, NULL, NULL, NULL, '{"has_failed_hook":true}', 'a middleware did not call next', NULL, NULL, '{"text":"skipped"}');
INSERT INTO queuety_jobs VALUES (3, 7, 'default', 1767614400.2664745, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 20, 1767614400.2586086, 1767614400.2586086, NULL, 1767614400.2664745, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"cancelled"}');
INSERT INTO queuety_jobs VALUES (4, 1, 'default', 1767700800.2701755, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 18, 1767614400.2701755, 1767700800.2701755, NULL, NULL, 2678555368807639588, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"delayed"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1767700800.3132155, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 3, 0, 21, 1767614400.2725406, 1767700800.3132155, 1767614400.3094804, NULL, NULL, 3129030204021458, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0},"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"in backoff"}');
INSERT INTO queuety_jobs VALUES (6, 8, 'default', 1767614400.3214536, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 1, 1, 17, 1767614400.2732697, 1767614400.2732697, 1767614400.3154194, 1767614400.3214536, NULL, 3129030204021458, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"buried"}');
INSERT INTO queuety_jobs VALUES (7, 2, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 1, 0, 18, 1767614400.2732697, 1767614400.2732697, NULL, NULL, 4244967267953484879, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"waiting"}');
INSERT INTO queuety_jobs VALUES (8, 5, 'default', 1767614400.3337996, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 27, 1767614400.2774496, 1767614400.2774496, 1767614400.3286035, 1767614400.3337996, NULL, 3129030204021458, NULL, NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, '"within its limit"', '{"text":"within its limit"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 15, 1767614400.2779796, 1767614400.2779796, NULL, NULL, NULL, NULL, 'window/86400:tests.proof.version_1.jobs.Say', NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"held"}');
INSERT INTO queuety_jobs VALUES (10, 5, 'default', 1767614400.3454506, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 23, 1767614400.2786825, 1767614400.2786825, 1767614400.3422816, 1767614400.3454506, NULL, 3129030204021458, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, '"member, done"', '{"text":"member, done"}');
INSERT INTO queuety_jobs VALUES (11, 1, 'default', 1767700800.2786825, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 26, 1767614400.2786825, 1767700800.2786825, NULL, NULL, 2116725742685360288, NULL, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"member, delayed"}');
INSERT INTO queuety_jobs VALUES (12, 5, 'default', 1767614400.3518515, 2, 'step:tests.proof.version_1.jobs.plan', 1, 3, 0, 48, 1767614400.2826865, 1767614400.2826865, 1767614400.3480976, 1767614400.3518515, NULL, 3129030204021458, NULL, 'workflow:1', '25216183081346:0', NULL, NULL, NULL, '{"numbers":[1,2,3]}', '{"workflow":1,"round":25216183081346,"state":{}}');
INSERT INTO queuety_jobs VALUES (14, 5, 'default', 1767614400.3646586, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 45, 1767614400.3518515, 1767614400.3518515, 1767614400.3569226, 1767614400.3646586, NULL, 3129030204021458, NULL, 'workflow:1', '8652496298693:0', NULL, NULL, NULL, '1', '{"workflow":1,"round":8652496298693,"item":1}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1767614400.3728995, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 45, 1767614400.3518515, 1767614400.3518515, 1767614400.3686955, 1767614400.3728995, NULL, 3129030204021458, NULL, 'workflow:1', '8652496298693:1', NULL, NULL, NULL, '4', '{"workflow":1,"round":8652496298693,"item":2}');
INSERT INTO queuety_jobs VALUES (16, 5, 'default', 1767614400.3808305, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 45, 1767614400.3518515, 1767614400.3518515, 1767614400.3772826, 1767614400.3808305, NULL, 3129030204021458, NULL, 'workflow:1', '8652496298693:2', NULL, NULL, NULL, '9', '{"workflow":1,"round":8652496298693,"item":3}');
INSERT INTO queuety_jobs VALUES (17, 4, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 21, 1767614400.4046996, 1767614400.4046996, 1767614400.4096365, NULL, 2027028383261869547, 3, NULL, NULL, NULL, '{"concurrency_group":"reports","concurrency_limit":1,"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"processing"}');
INSERT INTO queuety_jobs VALUES (18, 0, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 34, 1767614400.4126525, 1767614400.4126525, NULL, NULL, 4464797322428273835, NULL, NULL, NULL, NULL, '{"unique_key":"217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3","has_failed_hook":true}', NULL, NULL, NULL, '{"text":"ready: it''s \\\\ zażółć 🐘"}');
INSERT INTO queuety_jobs VALUES (19, 8, 'default', 1767614400.4162846, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 21, 1767614400.4144344, 1767614400.4144344, NULL, 1767614400.4162846, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true,"catch":"tests.proof.version_1.jobs.catch"}', NULL, NULL, NULL, '{"text":"hooks owed"}');
INSERT INTO queuety_jobs VALUES (20, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 106, 1767614400.4162846, 1767614400.4162846, NULL, NULL, 1927834205905327351, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":null}');
INSERT INTO queuety_jobs VALUES (21, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 136, 1767614400.4162846, 1767614400.4162846, NULL, NULL, 1927834205905327351, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":"tests.proof.version_1.jobs.catch"}');
INSERT INTO queuety_jobs VALUES (22, 0, 'mail', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 17, 1767614400.4191575, 1767614400.4191575, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"paused"}');
INSERT INTO queuety_permits VALUES (1, 'window/86400:tests.proof.version_1.jobs.Say', NULL, 1, 86400.0, 1767700800.3347855);
INSERT INTO queuety_permits VALUES (2, 'group:reports', 17, 1, 0.0, 1000000000000000.0);
INSERT INTO queuety_rollups VALUES (29460240, 1418789787719361883, 'default', 'step:tests.proof.version_1.jobs.plan', 1, 0, 0.0002725649992498802, 0.0002725649992498802, 0.06494808197021484, '{"-94":1}');
INSERT INTO queuety_rollups VALUES (29460240, 1418789787719361883, 'default', 'step:tests.proof.version_1.jobs.square', 3, 0, 0.002140897000572295, 0.0019935390000682673, 0.04566550254821777, '{"-71":1,"-109":2}');
INSERT INTO queuety_rollups VALUES (29460240, 1418789787719361883, 'default', 'tests.proof.version_1.jobs.FailOnce', 0, 2, 0.00011859599999297643, 6.32840001344448e-05, 0.07814693450927734, '{"-113":1,"-111":1}');
INSERT INTO queuety_rollups VALUES (29460240, 1418789787719361883, 'default', 'tests.proof.version_1.jobs.Say', 3, 0, 0.00017495900010544574, 7.337900024140254e-05, 0.1550281047821045, '{"-114":1,"-109":1,"-113":1}');
INSERT INTO queuety_schedules VALUES ('nightly', '{"cron":"30 2 * * *","every":null,"timezone":"Europe/Warsaw","overlap":"allow"}', 1767614400.4009955, NULL, NULL, NULL, '["tests.proof.version_1.jobs.Say","{\\"text\\":\\"scheduled\\"}","default",1,3,"{\\"has_failed_hook\\":true}",0,null,[],null,null,null,null]');
INSERT INTO queuety_unique_keys VALUES ('217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3', 18);
INSERT INTO queuety_unique_keys VALUES ('ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0', 1);
INSERT INTO queuety_workers VALUES (3, 'worker.example', 22088, '[]', 1, 1, 1767614400.4106836, 1767614400.4106836, 1767614430.4106836);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1767614400.2826865, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1767614400.2826865, 'step_started', 'plan', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (3, 1, 1767614400.3518515, 'step_completed', 'plan', 12, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 1, 1767614400.3518515, 'step_started', 'square', NULL, 'waits for 3');
INSERT INTO queuety_workflow_events VALUES (5, 1, 1767614400.3808305, 'step_completed', 'square', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 1, 1767614400.3808305, 'step_started', 'approval', NULL, NULL);
INSERT INTO queuety_workflow_runs VALUES (1, 'sums', 'waiting', NULL, NULL, NULL, 1767614400.2826865, NULL, NULL, NULL, 37, '{"position":2,"phase":1,"round":{},"used":{"cost_units":4,"transitions":3,"for_each_items":3},"completed":[0,1]}', '{"name":"sums","steps":[{"kind":"then","name":"plan","work":[[["step:tests.proof.version_1.jobs.plan","{}","default",1,3,null,0,null,[],null,null,null,null],1]]},{"kind":"for_each","name":"square","work":[[["step:tests.proof.version_1.jobs.square","{}","default",1,3,null,0,null,[],null,null,null,null],1]],"key":"numbers","result_key":"squares"},{"kind":"wait_for_signal","name":"approval","result_key":"approval","signal":"approval"},{"kind":"then","name":"add_up","work":[[["step:tests.proof.version_1.jobs.add_up","{}","default",1,3,null,0,null,[],null,null,null,null],1]]}]}', '{"numbers":[1,2,3],"squares":[1,4,9]}');
