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
ALTER TABLE queuety_jobs SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_delay = 1);
ALTER TABLE queuety_gates SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_delay = 1);
ALTER TABLE queuety_permits SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_delay = 1);
INSERT INTO queuety_schema (version) VALUES (1);
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1767614400.6888242, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_1.jobs.Say","{\"text\":\"after the batch\"}","default",1,3,"{\"has_failed_hook\":true}",0,null,[],null,null,null,null]]}');
SELECT setval('queuety_batches_id_seq', 1);
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_edges VALUES (1, 6, 7, 0, NULL);
SELECT setval('queuety_edges_id_seq', 1);
INSERT INTO queuety_errors VALUES (1, 5, 1, 1767614401.0260363, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (2, 6, 1, 1767614401.0627842, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 19, 0, 1767614401.667004, 'Bury', NULL, 'buried by hand', '');
SELECT setval('queuety_errors_id_seq', 3);
INSERT INTO queuety_gates VALUES ('group:reports', 1, 1, NULL, 1000000000000000.0);
INSERT INTO queuety_gates VALUES ('window/86400:tests.proof.version_1.jobs.Say', 1, 1, NULL, 1767700801.1687143);
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1770206400.9659972, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 20, 1767614400.5262032, 1767614400.5262032, 1767614400.9333553, 1767614400.9659972, NULL, 40970881586388, NULL, NULL, NULL, '{"unique_key":"ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0","unique_for":2592000.0,"has_failed_hook":true}', NULL, NULL, '"completed"', '{"text":"completed"}');
INSERT INTO queuety_jobs VALUES (2, 6, 'default', 1767614400.9980183, 2, 'tests.proof.version_1.jobs.Skipped', 1, 3, 0, 18, 1767614400.5515773, 1767614400.5515773, 1767614400.9821062, 1767614400.9980183, NULL, 40970881586388, NULL, NULL, NULL, '{"has_failed_hook":true}', 'a middleware did not call next', NULL, NULL, '{"text":"skipped"}');
INSERT INTO queuety_jobs VALUES (3, 7, 'default', 1767614400.5801501, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 20, 1767614400.5579853, 1767614400.5579853, NULL, 1767614400.5801501, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"cancelled"}');
INSERT INTO queuety_jobs VALUES (4, 1, 'default', 1767700800.6124582, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 18, 1767614400.6124582, 1767700800.6124582, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"delayed"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1767700801.0260363, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 3, 0, 21, 1767614400.6221611, 1767700801.0260363, 1767614401.0070903, NULL, NULL, 40970881586388, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0},"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"in backoff"}');
INSERT INTO queuety_jobs VALUES (6, 8, 'default', 1767614401.0627842, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 1, 1, 17, 1767614400.6379843, 1767614400.6379843, 1767614401.0415893, 1767614401.0627842, NULL, 40970881586388, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"buried"}');
INSERT INTO queuety_jobs VALUES (7, 2, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 1, 0, 18, 1767614400.6379843, 1767614400.6379843, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"waiting"}');
INSERT INTO queuety_jobs VALUES (8, 5, 'default', 1767614401.1570373, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 27, 1767614400.6615672, 1767614400.6615672, 1767614401.0940363, 1767614401.1570373, NULL, 40970881586388, NULL, NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, '"within its limit"', '{"text":"within its limit"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 15, 1767614400.6781752, 1767614400.6781752, NULL, NULL, NULL, NULL, 'window/86400:tests.proof.version_1.jobs.Say', NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"held"}');
INSERT INTO queuety_jobs VALUES (10, 5, 'default', 1767614401.242257, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 23, 1767614400.6888242, 1767614400.6888242, 1767614401.2289922, 1767614401.242257, NULL, 40970881586388, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, '"member, done"', '{"text":"member, done"}');
INSERT INTO queuety_jobs VALUES (11, 1, 'default', 1767700800.6888242, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 26, 1767614400.6888242, 1767700800.6888242, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"member, delayed"}');
INSERT INTO queuety_jobs VALUES (12, 5, 'default', 1767614401.2896771, 2, 'step:tests.proof.version_1.jobs.plan', 1, 3, 0, 49, 1767614400.7429612, 1767614400.7429612, 1767614401.2645962, 1767614401.2896771, NULL, 40970881586388, NULL, 'workflow:1', '126364280871261:0', NULL, NULL, NULL, '{"numbers":[1,2,3]}', '{"workflow":1,"round":126364280871261,"state":{}}');
INSERT INTO queuety_jobs VALUES (14, 5, 'default', 1767614401.3766012, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 46, 1767614401.2896771, 1767614401.2896771, 1767614401.3342643, 1767614401.3766012, NULL, 40970881586388, NULL, 'workflow:1', '22061489426419:0', NULL, NULL, NULL, '1', '{"workflow":1,"round":22061489426419,"item":1}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1767614401.4366283, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 46, 1767614401.2896771, 1767614401.2896771, 1767614401.4099343, 1767614401.4366283, NULL, 40970881586388, NULL, 'workflow:1', '22061489426419:1', NULL, NULL, NULL, '4', '{"workflow":1,"round":22061489426419,"item":2}');
INSERT INTO queuety_jobs VALUES (16, 5, 'default', 1767614401.4720042, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 46, 1767614401.2896771, 1767614401.2896771, 1767614401.4533172, 1767614401.4720042, NULL, 40970881586388, NULL, 'workflow:1', '22061489426419:2', NULL, NULL, NULL, '9', '{"workflow":1,"round":22061489426419,"item":3}');
INSERT INTO queuety_jobs VALUES (17, 4, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 21, 1767614401.5992422, 1767614401.5992422, 1767614401.6261082, NULL, 3421906189034023723, 2, NULL, NULL, NULL, '{"concurrency_group":"reports","concurrency_limit":1,"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"processing"}');
INSERT INTO queuety_jobs VALUES (18, 0, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 34, 1767614401.6509583, 1767614401.6509583, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"unique_key":"217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3","has_failed_hook":true}', NULL, NULL, NULL, '{"text":"ready: it''s \\ zażółć 🐘"}');
INSERT INTO queuety_jobs VALUES (19, 8, 'default', 1767614401.667004, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 21, 1767614401.6580622, 1767614401.6580622, NULL, 1767614401.667004, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true,"catch":"tests.proof.version_1.jobs.catch"}', NULL, NULL, NULL, '{"text":"hooks owed"}');
INSERT INTO queuety_jobs VALUES (20, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 106, 1767614401.667004, 1767614401.667004, NULL, NULL, NULL, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":null}');
INSERT INTO queuety_jobs VALUES (21, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 136, 1767614401.667004, 1767614401.667004, NULL, NULL, NULL, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":"tests.proof.version_1.jobs.catch"}');
INSERT INTO queuety_jobs VALUES (22, 0, 'mail', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 17, 1767614401.6876802, 1767614401.6876802, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"paused"}');
SELECT setval('queuety_jobs_id_seq', 22);
INSERT INTO queuety_permits VALUES (1, 'window/86400:tests.proof.version_1.jobs.Say', NULL, 1, 86400.0, 1767700801.1687143);
INSERT INTO queuety_permits VALUES (2, 'group:reports', 17, 1, 0.0, 1000000000000000.0);
SELECT setval('queuety_permits_id_seq', 2);
INSERT INTO queuety_rollups VALUES (29460240, 938654075524461585, 'default', 'step:tests.proof.version_1.jobs.plan', 1, 0, 0.0002766410002550401, 0.0002766410002550401, 0.5177011489868164, '{"-94":1}');
INSERT INTO queuety_rollups VALUES (29460240, 938654075524461585, 'default', 'tests.proof.version_1.jobs.Say', 3, 0, 0.00015500999961659545, 6.378399984896532e-05, 1.3564481735229492, '{"-111":1,"-117":1,"-113":1}');
INSERT INTO queuety_rollups VALUES (29460240, 938654075524461585, 'default', 'step:tests.proof.version_1.jobs.square', 3, 0, 0.01173216900042462, 0.011486013000194362, 0.313129186630249, '{"-51":1,"-101":1,"-106":1}');
INSERT INTO queuety_rollups VALUES (29460240, 938654075524461585, 'default', 'tests.proof.version_1.jobs.FailOnce', 0, 2, 0.0001458459996683814, 8.024899989322876e-05, 0.7842719554901123, '{"-111":1,"-108":1}');
INSERT INTO queuety_schedules VALUES ('nightly', '{"cron":"30 2 * * *","every":null,"timezone":"Europe/Warsaw","overlap":"allow"}', 1767614401.5741653, NULL, NULL, NULL, '["tests.proof.version_1.jobs.Say","{\"text\":\"scheduled\"}","default",1,3,"{\"has_failed_hook\":true}",0,null,[],null,null,null,null]');
INSERT INTO queuety_unique_keys VALUES ('217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3', 18);
INSERT INTO queuety_unique_keys VALUES ('ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0', 1);
INSERT INTO queuety_workers VALUES (2, 'worker.example', 12771, '[]', 1, 1, 1767614401.6069863, 1767614401.6069863, 1767614431.6069863);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1767614400.7429612, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1767614400.7429612, 'step_started', 'plan', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (3, 1, 1767614401.2896771, 'step_completed', 'plan', 12, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 1, 1767614401.2896771, 'step_started', 'square', NULL, 'waits for 3');
INSERT INTO queuety_workflow_events VALUES (5, 1, 1767614401.4720042, 'step_completed', 'square', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 1, 1767614401.4720042, 'step_started', 'approval', NULL, NULL);
SELECT setval('queuety_workflow_events_id_seq', 6);
INSERT INTO queuety_workflow_runs VALUES (1, 'sums', 'waiting', NULL, NULL, NULL, 1767614400.7429612, NULL, NULL, NULL, 37, '{"position":2,"phase":1,"round":{},"used":{"cost_units":4,"transitions":3,"for_each_items":3},"completed":[0,1]}', '{"name":"sums","steps":[{"kind":"then","name":"plan","work":[[["step:tests.proof.version_1.jobs.plan","","default",1,3,null,0,null,[],null,null,null,null],1]]},{"kind":"for_each","name":"square","work":[[["step:tests.proof.version_1.jobs.square","","default",1,3,null,0,null,[],null,null,null,null],1]],"key":"numbers","result_key":"squares"},{"kind":"wait_for_signal","name":"approval","result_key":"approval","signal":"approval"},{"kind":"then","name":"add_up","work":[[["step:tests.proof.version_1.jobs.add_up","","default",1,3,null,0,null,[],null,null,null,null],1]]}]}', '{"numbers":[1,2,3],"squares":[1,4,9]}');
SELECT setval('queuety_workflow_runs_id_seq', 1);
