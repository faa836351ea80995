"""Random dispatches, cycles and mishaps, drawn from a few features so that these meet often."""

from contextlib import suppress

from sqlalchemy import select

from queuety import JobNotFound, JobStateError
from queuety.jobs.attempts import Ending
from queuety.store.jobs.states import State
from queuety.store.schema import tables
from tests.flow.holding_worker import HoldingWorker, number_of

RATE = (3, 5, "r")
LIMITS = ["", "b", "r", "ab", "ab", "ac", "bc", "br"]  # groups, and the rate limit
FEATURES = ["sequence", "debounce", "chunk", "unique", "after", "expiry", "delay", "priority"]
ENDINGS = [Ending.COMPLETED, Ending.FAILED] * 3 + [
    Ending.DEFERRED,
    Ending.HANDED_BACK,
    Ending.GAVE_UP,
]


class Mixture:
    """`check(mixture, jobs)` is called after each cycle, with the jobs that it has claimed."""

    def __init__(self, app, random, check):
        self.app, self.random, self.check, self.store = app, random, check, app._core.store
        self.queues = random.choice([["q"], ["q"], ["q", "w"]])
        self.groups = random.choice([{"a": 1, "b": 2, "c": 1}, {"a": 3, "b": 3, "c": 2}])
        self.limits = random.sample(LIMITS, random.randint(1, 3))
        self.keys = random.choice([[None], ["x", "y"], ["x", "x", "y", "z", None]])
        self.features = random.sample(FEATURES, random.randint(0, 4))
        self.workers = [
            HoldingWorker(app, n, random.sample(self.queues, len(self.queues))) for n in (1, 2)
        ]
        self.now = 0
        self.options, self.ids = [], []  # by the number in a dispatch's payload
        self.ran = set()  # such numbers
        self.starts = {}  # by id and claim, when each job with the rate limit was claimed
        self.meddled, self.retried = set(), set()  # ids

    def step(self):
        app, random, worker = self.app, self.random, self.random.choice(self.workers)
        self.now += 0.07
        chance = random.random() if self.ids else 0
        if chance < 0.2:
            self.ids.append(self.draw().dispatch().id)
            self.meddled.discard(self.ids[-1])
        elif chance < 0.3:
            self.ids += app.batch([self.draw() for _ in range(5)])
        elif chance < 0.75:
            ended = random.sample(worker.held, min(random.choice([0, 1, 3]), len(worker.held)))
            self.cycle(
                worker,
                random.choice([0, 1, 2, 5]),
                [(job, random.choice(ENDINGS)) for job in ended],
            )
        elif chance < 0.82:
            self.wait(random.choice([1, 3]))
        elif chance < 0.85:
            app.hold(random.choice("rb"), 4) if random.random() < 0.7 else app.release_hold("r")
        elif chance < 0.88:
            random.choice([app.pause, app.resume, app.resume])("q")
        elif chance < 0.9:
            self.ran |= {number_of(job) for job in worker.held if not job.owner}
            worker.get_lost()
        else:
            self.meddle()

    def draw(self):
        pick, limits = self.random.choice, self.random.choice(self.limits)
        has = {feature for feature in self.features if self.random.random() < 0.5}
        options = {
            "queue": pick(self.queues),
            "max_attempts": pick([2, 9]),
            "backoff": pick([0, 2]),
        }
        options["concurrency_limits"] = {name: self.groups[name] for name in limits if name != "r"}
        options["rate_limit"] = RATE if "r" in limits else None
        if key := pick(self.keys):
            options |= {"fair_key": key, "fair_weight": 2 if key == "y" else 1}
        if "sequence" in has:
            options |= {
                "sequence_key": pick("st"),
                "sequence_on_burial": pick(["hold", "continue"]),
            }
        elif "debounce" in has:
            options |= {"debounce_for": pick([0, 2]), "debounce_key": pick("de")}
            has -= {"unique", "after"}
        parents = sorted(self.states().keys() & self.ids)[-6:] if "after" in has else []
        options["after"] = pick(parents) if parents else None
        options["unique"] = pick("uv") if "unique" in has else None
        options["expires_after"] = pick([3, 20]) if "expiry" in has else None
        options["delay"] = 2 if "delay" in has else None
        options["priority"] = pick(range(3)) if "priority" in has else None
        handler = "chunked" if has & {"chunk", "sequence", "debounce"} == {"chunk"} else "single"
        self.options.append(options)
        return self.app.pending(handler, {"number": len(self.options) - 1})._with(**options)

    def meddle(self):
        app, pick, before = self.app, self.random.choice, self.states()
        with suppress(JobStateError, JobNotFound):
            if self.random.random() < 0.7:
                pick([app.cancel, app.bury, app.delete, app.retry, app.retry, app.run_now])(
                    pick(self.ids)
                )
            elif call := pick([app.cancel_jobs, app.delete_jobs, app.retry_jobs, None, None]):
                status = pick(["buried", "cancelled" if call == app.retry_jobs else "pending"])
                call(queue=pick(self.queues), status=status)
            else:
                change = pick([{"to_queue": "q"}, {"to_priority": 2}, {"to_delay": 2}])
                app.update_jobs(queue=pick(self.queues), **change)
        after = self.states()
        self.meddled |= {
            job
            for job, state in before.items()
            if after.get(job) != state or state == State.PROCESSING
        }
        self.retried |= {
            job for job, state in after.items() if state < State.PROCESSING < before.get(job, 0)
        }

    def cycle(self, worker, most, endings):
        """Gives whether the worker is idle."""
        for job, ending in endings:
            if ending is Ending.HANDED_BACK:
                self.starts.pop((job.id, job.claim), None)
            elif ending is not Ending.DEFERRED and not job.owner:
                self.ran.add(number_of(job))
        taken, is_idle = worker.cycle(most, endings)
        taken = [job for job in taken if not job.owner]
        self.starts |= {
            (job.id, job.claim): self.now for job in taken if self.options_of(job)["rate_limit"]
        }
        self.check(self, taken)
        return is_idle

    def wait(self, seconds):
        self.now += seconds
        for worker in self.workers:
            worker.register()

    def options_of(self, job):
        return self.options[number_of(job)]

    def states(self):
        return dict(self.store.read(lambda tx: tx.rows(select(tables.jobs.c["id", "state"]))))
