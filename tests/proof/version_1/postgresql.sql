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
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1767614400.089888, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_1.jobs.Say","{\"text\":\"after the batch\"}","default",1,3,"{\"has_failed_hook\":true}",0,null,[],null,null,null,null]]}');
SELECT setval('queuety_batches_id_seq', 1);
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_edges VALUES (1, 6, 7, 0, NULL);
SELECT setval('queuety_edges_id_seq', 1);
INSERT INTO queuety_errors VALUES (1, 5, 1, 1767614400.149075, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (2, 6, 1, 1767614400.161461, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 19, 0, 1767614400.324675, 'Bury', NULL, 'buried by hand', '');
SELECT setval('queuety_errors_id_seq', 3);
INSERT INTO queuety_gates VALUES ('group:reports', 1, 1, NULL, 1000000000000000.0);
INSERT INTO queuety_gates VALUES ('window/86400:tests.proof.version_1.jobs.Say', 1, 1, NULL, 1767700800.1871731);
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1770206400.1290052, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 20, 1767614400.070785, 1767614400.070785, 1767614400.121817, 1767614400.1290052, NULL, 315631653177061, NULL, NULL, NULL, '{"unique_key":"ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0","unique_for":2592000.0,"has_failed_hook":true}', NULL, NULL, '"completed"', '{"text":"completed"}');
INSERT INTO queuety_jobs VALUES (2, 6, 'default', 1767614400.1395051, 2, 'tests.proof.version_1.jobs.Skipped', 1, 3, 0, 18, 1767614400.075983, 1767614400.075983, 1767614400.133919, 1767614400.1395051, NULL, 315631653177061, NULL, NULL, NULL, '{"has_failed_hook":true}', 'a middleware did not call next', NULL, NULL, '{"text":"skipped"}');
INSERT INTO queuety_jobs VALUES (3, 7, 'default', 1767614400.079725, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 20, 1767614400.076517, 1767614400.076517, NULL, 1767614400.079725, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"cancelled"}');
INSERT INTO queuety_jobs VALUES (4, 1, 'default', 1767700800.082817, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 18, 1767614400.082817, 1767700800.082817, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"delayed"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1767700800.149075, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 3, 0, 21, 1767614400.084378, 1767700800.149075, 1767614400.141, NULL, NULL, 315631653177061, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0},"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"in backoff"}');
INSERT INTO queuety_jobs VALUES (6, 8, 'default', 1767614400.161461, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 1, 1, 17, 1767614400.085171, 1767614400.085171, 1767614400.1562512, 1767614400.161461, NULL, 315631653177061, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"buried"}');
INSERT INTO queuety_jobs VALUES (7, 2, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 1, 0, 18, 1767614400.085171, 1767614400.085171, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"waiting"}');
INSERT INTO queuety_jobs VALUES (8, 5, 'default', 1767614400.18539, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 27, 1767614400.088668, 1767614400.088668, 1767614400.169845, 1767614400.18539, NULL, 315631653177061, NULL, NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, '"within its limit"', '{"text":"within its limit"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 15, 1767614400.089204, 1767614400.089204, NULL, NULL, NULL, NULL, 'window/86400:tests.proof.version_1.jobs.Say', NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"held"}');
INSERT INTO queuety_jobs VALUES (10, 5, 'default', 1767614400.203932, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 23, 1767614400.089888, 1767614400.089888, 1767614400.2002661, 1767614400.203932, NULL, 315631653177061, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, '"member, done"', '{"text":"member, done"}');
INSERT INTO queuety_jobs VALUES (11, 1, 'default', 1767700800.089888, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 26, 1767614400.089888, 1767700800.089888, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"member, delayed"}');
INSERT INTO queuety_jobs VALUES (12, 5, 'default', 1767614400.210493, 2, 'step:tests.proof.version_1.jobs.plan', 1, 3, 0, 49, 1767614400.094818, 1767614400.094818, 1767614400.207566, 1767614400.210493, NULL, 315631653177061, NULL, 'workflow:1', '194154962638062:0', NULL, NULL, NULL, '{"numbers":[1,2,3]}', '{"workflow":1,"round":194154962638062,"state":{}}');
INSERT INTO queuety_jobs VALUES (14, 5, 'default', 1767614400.226763, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614400.210493, 1767614400.210493, 1767614400.216959, 1767614400.226763, NULL, 315631653177061, NULL, 'workflow:1', '226087761006590:0', NULL, NULL, NULL, '1', '{"workflow":1,"round":226087761006590,"item":1}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1767614400.248008, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614400.210493, 1767614400.210493, 1767614400.238974, 1767614400.248008, NULL, 315631653177061, NULL, 'workflow:1', '226087761006590:1', NULL, NULL, NULL, '4', '{"workflow":1,"round":226087761006590,"item":2}');
INSERT INTO queuety_jobs VALUES (16, 5, 'default', 1767614400.259129, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614400.210493, 1767614400.210493, 1767614400.253915, 1767614400.259129, NULL, 315631653177061, NULL, 'workflow:1', '226087761006590:2', NULL, NULL, NULL, '9', '{"workflow":1,"round":226087761006590,"item":3}');
INSERT INTO queuety_jobs VALUES (17, 4, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 21, 1767614400.3005462, 1767614400.3005462, 1767614400.31166, NULL, 1838556353700305615, 2, NULL, NULL, NULL, '{"concurrency_group":"reports","concurrency_limit":1,"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"processing"}');
INSERT INTO queuety_jobs VALUES (18, 0, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 34, 1767614400.3195841, 1767614400.3195841, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"unique_key":"217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3","has_failed_hook":true}', NULL, NULL, NULL, '{"text":"ready: it''s \\ zażółć 🐘"}');
INSERT INTO queuety_jobs VALUES (19, 8, 'default', 1767614400.324675, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 21, 1767614400.322818, 1767614400.322818, NULL, 1767614400.324675, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true,"catch":"tests.proof.version_1.jobs.catch"}', NULL, NULL, NULL, '{"text":"hooks owed"}');
INSERT INTO queuety_jobs VALUES (20, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 106, 1767614400.324675, 1767614400.324675, NULL, NULL, NULL, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":null}');
INSERT INTO queuety_jobs VALUES (21, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 136, 1767614400.324675, 1767614400.324675, NULL, NULL, NULL, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":"tests.proof.version_1.jobs.catch"}');
INSERT INTO queuety_jobs VALUES (22, 0, 'mail', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 17, 1767614400.3348172, 1767614400.3348172, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"paused"}');
SELECT setval('queuety_jobs_id_seq', 22);
INSERT INTO queuety_permits VALUES (1, 'window/86400:tests.proof.version_1.jobs.Say', NULL, 1, 86400.0, 1767700800.1871731);
INSERT INTO queuety_permits VALUES (2, 'group:reports', 17, 1, 0.0, 1000000000000000.0);
SELECT setval('queuety_permits_id_seq', 2);
INSERT INTO queuety_rollups VALUES (29460240, 1034493423851300039, 'default', 'step:tests.proof.version_1.jobs.plan', 1, 0, 0.00016814900027384283, 0.00016814900027384283, 0.11236405372619629, '{"-100":1}');
INSERT INTO queuety_rollups VALUES (29460240, 1034493423851300039, 'default', 'step:tests.proof.version_1.jobs.square', 3, 0, 0.00218973099890718, 0.0017233879998457269, 0.07700514793395996, '{"-73":1,"-97":1,"-95":1}');
INSERT INTO queuety_rollups VALUES (29460240, 1034493423851300039, 'default', 'tests.proof.version_1.jobs.FailOnce', 0, 2, 0.00018512400038162014, 0.00012582599993038457, 0.12656831741333008, '{"-103":1,"-112":1}');
INSERT INTO queuety_rollups VALUES (29460240, 1034493423851300039, 'default', 'tests.proof.version_1.jobs.Say', 3, 0, 0.000151584999912302, 6.140099958429346e-05, 0.2353191375732422, '{"-111":1,"-120":1,"-112":1}');
INSERT INTO queuety_schedules VALUES ('nightly', '{"cron":"30 2 * * *","every":null,"timezone":"Europe/Warsaw","overlap":"allow"}', 1767614400.2910192, NULL, NULL, NULL, '["tests.proof.version_1.jobs.Say","{\"text\":\"scheduled\"}","default",1,3,"{\"has_failed_hook\":true}",0,null,[],null,null,null,null]');
INSERT INTO queuety_unique_keys VALUES ('217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3', 18);
INSERT INTO queuety_unique_keys VALUES ('ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0', 1);
INSERT INTO queuety_workers VALUES (2, 'worker.example', 22088, '[]', 1, 1, 1767614400.3135622, 1767614400.3135622, 1767614430.3135622);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1767614400.094818, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1767614400.094818, 'step_started', 'plan', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (3, 1, 1767614400.210493, 'step_completed', 'plan', 12, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 1, 1767614400.210493, 'step_started', 'square', NULL, 'waits for 3');
INSERT INTO queuety_workflow_events VALUES (5, 1, 1767614400.259129, 'step_completed', 'square', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 1, 1767614400.259129, 'step_started', 'approval', NULL, NULL);
SELECT setval('queuety_workflow_events_id_seq', 6);
INSERT INTO queuety_workflow_runs VALUES (1, 'sums', 'waiting', NULL, NULL, NULL, 1767614400.094818, NULL, NULL, NULL, 37, '{"position":2,"phase":1,"round":{},"used":{"cost_units":4,"transitions":3,"for_each_items":3},"completed":[0,1]}', '{"name":"sums","steps":[{"kind":"then","name":"plan","work":[[["step:tests.proof.version_1.jobs.plan","{}","default",1,3,null,0,null,[],null,null,null,null],1]]},{"kind":"for_each","name":"square","work":[[["step:tests.proof.version_1.jobs.square","{}","default",1,3,null,0,null,[],null,null,null,null],1]],"key":"numbers","result_key":"squares"},{"kind":"wait_for_signal","name":"approval","result_key":"approval","signal":"approval"},{"kind":"then","name":"add_up","work":[[["step:tests.proof.version_1.jobs.add_up","{}","default",1,3,null,0,null,[],null,null,null,null],1]]}]}', '{"numbers":[1,2,3],"squares":[1,4,9]}');
SELECT setval('queuety_workflow_runs_id_seq', 1);
