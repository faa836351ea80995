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
INSERT INTO queuety_batches VALUES (1, 'import', 0, 1767614400.0473208, NULL, NULL, '{"pending":1,"completed":1}', '{"then":[["tests.proof.version_1.jobs.Say","{\"text\":\"after the batch\"}","default",1,3,"{\"has_failed_hook\":true}",0,null,[],null,null,null,null]]}');
INSERT INTO queuety_controls VALUES ('pause', 'mail', 1);
INSERT INTO queuety_edges VALUES (1, 6, 7, 0, NULL);
INSERT INTO queuety_errors VALUES (1, 5, 1, 1767614400.1620421, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (2, 6, 1, 1767614400.1650383, 'RuntimeError', NULL, 'the first attempt fails', 'Traceback (most recent call last):
  File "jobs.py", line 27, in handle
    raise RuntimeError("the first attempt fails")
RuntimeError: the first attempt fails
');
INSERT INTO queuety_errors VALUES (3, 19, 0, 1767614400.227108, 'Bury', NULL, 'buried by hand', '');
INSERT INTO queuety_gates VALUES ('group:reports', 1, 1, NULL, 1000000000000000.0);
INSERT INTO queuety_gates VALUES ('window/86400:tests.proof.version_1.jobs.Say', 1, 1, NULL, 1767700800.1747792);
INSERT INTO queuety_jobs VALUES (1, 5, 'default', 1770206400.1579077, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 20, 1767614400.0193563, 1767614400.0193563, 1767614400.1520844, 1767614400.1579077, NULL, 888041819463763, NULL, NULL, NULL, '{"unique_key":"ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0","unique_for":2592000.0,"has_failed_hook":true}', NULL, NULL, '"completed"', '{"text":"completed"}');
INSERT INTO queuety_jobs VALUES (2, 6, 'default', 1767614400.1597164, 2, 'tests.proof.version_1.jobs.Skipped', 1, 3, 0, 18, 1767614400.0221438, 1767614400.0221438, 1767614400.1582382, 1767614400.1597164, NULL, 888041819463763, NULL, NULL, NULL, '{"has_failed_hook":true}', 'a middleware did not call next', NULL, NULL, '{"text":"skipped"}');
INSERT INTO queuety_jobs VALUES (3, 7, 'default', 1767614400.0268104, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 20, 1767614400.0227985, 1767614400.0227985, NULL, 1767614400.0268104, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"cancelled"}');
INSERT INTO queuety_jobs VALUES (4, 1, 'default', 1767700800.0294898, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 18, 1767614400.0294898, 1767700800.0294898, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"delayed"}');
INSERT INTO queuety_jobs VALUES (5, 1, 'default', 1767700800.1620421, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 3, 0, 21, 1767614400.0305672, 1767700800.1620421, 1767614400.159942, NULL, NULL, 888041819463763, NULL, NULL, NULL, '{"backoff":{"delays":86400.0,"jitter":0},"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"in backoff"}');
INSERT INTO queuety_jobs VALUES (6, 8, 'default', 1767614400.1650383, 2, 'tests.proof.version_1.jobs.FailOnce', 1, 1, 1, 17, 1767614400.0311325, 1767614400.0311325, 1767614400.162824, 1767614400.1650383, NULL, 888041819463763, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"buried"}');
INSERT INTO queuety_jobs VALUES (7, 2, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 1, 0, 18, 1767614400.0311325, 1767614400.0311325, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"waiting"}');
INSERT INTO queuety_jobs VALUES (8, 5, 'default', 1767614400.1745758, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 27, 1767614400.0320942, 1767614400.0320942, 1767614400.1701221, 1767614400.1745758, NULL, 888041819463763, NULL, NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, '"within its limit"', '{"text":"within its limit"}');
INSERT INTO queuety_jobs VALUES (9, 3, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 15, 1767614400.0324962, 1767614400.0324962, NULL, NULL, NULL, NULL, 'window/86400:tests.proof.version_1.jobs.Say', NULL, NULL, '{"rate_limit":[1,86400.0,null],"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"held"}');
INSERT INTO queuety_jobs VALUES (10, 5, 'default', 1767614400.1789508, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 23, 1767614400.0473208, 1767614400.0473208, 1767614400.1774576, 1767614400.1789508, NULL, 888041819463763, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, '"member, done"', '{"text":"member, done"}');
INSERT INTO queuety_jobs VALUES (11, 1, 'default', 1767700800.0473208, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 26, 1767614400.0473208, 1767700800.0473208, NULL, NULL, NULL, NULL, NULL, 'batch:1', NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"member, delayed"}');
INSERT INTO queuety_jobs VALUES (12, 5, 'default', 1767614400.1862364, 2, 'step:tests.proof.version_1.jobs.plan', 1, 3, 0, 49, 1767614400.0827518, 1767614400.0827518, 1767614400.1804016, 1767614400.1862364, NULL, 888041819463763, NULL, 'workflow:1', '165248627140293:0', NULL, NULL, NULL, '{"numbers":[1,2,3]}', '{"workflow":1,"round":165248627140293,"state":{}}');
INSERT INTO queuety_jobs VALUES (14, 5, 'default', 1767614400.1943903, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614400.1862364, 1767614400.1862364, 1767614400.189462, 1767614400.1943903, NULL, 888041819463763, NULL, 'workflow:1', '120736566948133:0', NULL, NULL, NULL, '1', '{"workflow":1,"round":120736566948133,"item":1}');
INSERT INTO queuety_jobs VALUES (15, 5, 'default', 1767614400.197005, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614400.1862364, 1767614400.1862364, 1767614400.1952584, 1767614400.197005, NULL, 888041819463763, NULL, 'workflow:1', '120736566948133:1', NULL, NULL, NULL, '4', '{"workflow":1,"round":120736566948133,"item":2}');
INSERT INTO queuety_jobs VALUES (16, 5, 'default', 1767614400.199313, 2, 'step:tests.proof.version_1.jobs.square', 1, 3, 0, 47, 1767614400.1862364, 1767614400.1862364, 1767614400.197543, 1767614400.199313, NULL, 888041819463763, NULL, 'workflow:1', '120736566948133:2', NULL, NULL, NULL, '9', '{"workflow":1,"round":120736566948133,"item":3}');
INSERT INTO queuety_jobs VALUES (17, 4, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 1, 3, 0, 21, 1767614400.2186134, 1767614400.2186134, 1767614400.221628, NULL, 2801162916367057403, 1, NULL, NULL, NULL, '{"concurrency_group":"reports","concurrency_limit":1,"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"processing"}');
INSERT INTO queuety_jobs VALUES (18, 0, 'default', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 34, 1767614400.2252579, 1767614400.2252579, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"unique_key":"217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3","has_failed_hook":true}', NULL, NULL, NULL, '{"text":"ready: it''s \\ zażółć 🐘"}');
INSERT INTO queuety_jobs VALUES (19, 8, 'default', 1767614400.227108, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 21, 1767614400.2263727, 1767614400.2263727, NULL, 1767614400.227108, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true,"catch":"tests.proof.version_1.jobs.catch"}', NULL, NULL, NULL, '{"text":"hooks owed"}');
INSERT INTO queuety_jobs VALUES (20, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 106, 1767614400.227108, 1767614400.227108, NULL, NULL, NULL, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":null}');
INSERT INTO queuety_jobs VALUES (21, 0, 'default', -1.0, -1, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 136, 1767614400.227108, 1767614400.227108, NULL, NULL, NULL, NULL, NULL, 'hook', NULL, NULL, NULL, NULL, NULL, '{"job_id":19,"attempt":0,"failure":{"type":"Bury","message":"buried by hand","traceback":""},"catch":"tests.proof.version_1.jobs.catch"}');
INSERT INTO queuety_jobs VALUES (22, 0, 'mail', 2.0, 2, 'tests.proof.version_1.jobs.Say', 0, 3, 0, 17, 1767614400.2296233, 1767614400.2296233, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"has_failed_hook":true}', NULL, NULL, NULL, '{"text":"paused"}');
INSERT INTO queuety_permits VALUES (1, 'window/86400:tests.proof.version_1.jobs.Say', NULL, 1, 86400.0, 1767700800.1747792);
INSERT INTO queuety_permits VALUES (2, 'group:reports', 17, 1, 0.0, 1000000000000000.0);
INSERT INTO queuety_rollups VALUES (29460240, 3714583034056595265, 'default', 'step:tests.proof.version_1.jobs.plan', 1, 0, 0.004077835000316554, 0.004077835000316554, 0.09759116172790527, '{"-63":1}');
INSERT INTO queuety_rollups VALUES (29460240, 3714583034056595265, 'default', 'step:tests.proof.version_1.jobs.square', 3, 0, 0.002855829999134585, 0.0026767539993670653, 0.023383378982543945, '{"-68":1,"-109":1,"-105":1}');
INSERT INTO queuety_rollups VALUES (29460240, 3714583034056595265, 'default', 'tests.proof.version_1.jobs.FailOnce', 0, 2, 0.00012706899997283472, 6.772099914087448e-05, 0.26092529296875, '{"-110":1,"-112":1}');
INSERT INTO queuety_rollups VALUES (29460240, 3714583034056595265, 'default', 'tests.proof.version_1.jobs.Say', 3, 0, 0.00020968100034224335, 9.34489999053767e-05, 0.395796537399292, '{"-107":1,"-114":1,"-111":1}');
INSERT INTO queuety_schedules VALUES ('nightly', '{"cron":"30 2 * * *","every":null,"timezone":"Europe/Warsaw","overlap":"allow"}', 1767614400.2147634, NULL, NULL, NULL, '["tests.proof.version_1.jobs.Say","{\"text\":\"scheduled\"}","default",1,3,"{\"has_failed_hook\":true}",0,null,[],null,null,null,null]');
INSERT INTO queuety_unique_keys VALUES ('217aab33637f75f0b904562d55ed8fcae1e0f998b93da0de8ce0f302e9ea89e3', 18);
INSERT INTO queuety_unique_keys VALUES ('ad64f9a86f8a1d9224f440b9e6c32241538c09c522abbac779f288e977ef55b0', 1);
INSERT INTO queuety_workers VALUES (1, 'worker.example', 22088, '[]', 1, 1, 1767614400.223576, 1767614400.223576, 1767614430.223576);
INSERT INTO queuety_workflow_events VALUES (1, 1, 1767614400.0827518, 'started', NULL, NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (2, 1, 1767614400.0827518, 'step_started', 'plan', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (3, 1, 1767614400.1862364, 'step_completed', 'plan', 12, NULL);
INSERT INTO queuety_workflow_events VALUES (4, 1, 1767614400.1862364, 'step_started', 'square', NULL, 'waits for 3');
INSERT INTO queuety_workflow_events VALUES (5, 1, 1767614400.199313, 'step_completed', 'square', NULL, NULL);
INSERT INTO queuety_workflow_events VALUES (6, 1, 1767614400.199313, 'step_started', 'approval', NULL, NULL);
INSERT INTO queuety_workflow_runs VALUES (1, 'sums', 'waiting', NULL, NULL, NULL, 1767614400.0827518, NULL, NULL, NULL, 37, '{"position":2,"phase":1,"round":{},"used":{"cost_units":4,"transitions":3,"for_each_items":3},"completed":[0,1]}', '{"name":"sums","steps":[{"kind":"then","name":"plan","work":[[["step:tests.proof.version_1.jobs.plan","{}","default",1,3,null,0,null,[],null,null,null,null],1]]},{"kind":"for_each","name":"square","work":[[["step:tests.proof.version_1.jobs.square","{}","default",1,3,null,0,null,[],null,null,null,null],1]],"key":"numbers","result_key":"squares"},{"kind":"wait_for_signal","name":"approval","result_key":"approval","signal":"approval"},{"kind":"then","name":"add_up","work":[[["step:tests.proof.version_1.jobs.add_up","{}","default",1,3,null,0,null,[],null,null,null,null],1]]}]}', '{"numbers":[1,2,3],"squares":[1,4,9]}');
