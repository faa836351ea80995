"""`queuety work`. Whatever this imports stays in the supervisor's memory."""

from __future__ import annotations

from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from queuety.cli.flags import log_options
from queuety.cli.target import Target, pass_target
from queuety.worker import logs
from queuety.worker.options import QUEUE_ORDERS, WorkOptions
from queuety.worker.service import run_until_signalled, supervisor_for


@click.command()
@click.option(
    "--queue",
    metavar="A,B",
    multiple=True,
    default=["default"],
    help="The queues to serve; * for all.  [default: default]",
)
@click.option(
    "--queue-order",
    type=click.Choice(QUEUE_ORDERS, case_sensitive=False),
    default="strict",
    show_default=True,
    help="strict empties each queue before the next; turns takes a job from each in turn.",
)
@click.option("--workers", type=int, metavar="N", help="Processes that run jobs.  [default: 1]")
@click.option(
    "--concurrency",
    default=1,
    metavar="M",
    show_default=True,
    help="Jobs at once in each process: tasks for async jobs, threads for the rest.",
)
@click.option("--min-workers", type=int, metavar="N", help="The fewest processes to keep.")
@click.option(
    "--max-workers", type=int, metavar="N", help="The most processes to start for a backlog."
)
@click.option("--once", is_flag=True, help="Run one job, if one is due, and exit.")
@click.option("--burst", is_flag=True, help="Exit when nothing is running or due.")
@click.option(
    "--reload", is_flag=True, help="Restart when a Python file below this folder changes."
)
@click.option(
    "--metrics-port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Serve /metrics, /live, /ready and /health on this port; 0 picks one.",
)
@click.option(
    "--metrics-host",
    default="127.0.0.1",
    metavar="HOST",
    show_default=True,
    help="The address to serve them on.",
)
@log_options
@pass_target
def work(
    target: Target, /, reload: bool, metrics_host: str, metrics_port: int | None, **flags: Any
) -> None:
    """Run jobs until stopped.

    SIGTERM or Ctrl-C lets running jobs finish, for up to shutdown_grace. A second one hurries it.
    """
    options = WorkOptions.parse(**flags)
    target.require_app_spec()
    source_of = click.get_current_context().get_parameter_source
    given = {name: flags[name] for name in flags if source_of(name) is not ParameterSource.DEFAULT}
    serve = partial(_serve, target, options, given, metrics_host, metrics_port)
    if not reload:
        serve()
    elif options.burst:
        raise click.UsageError("--reload keeps running, so it cannot go with --once or --burst")
    else:
        from queuety.cli.reloading import run_reloading

        logs.configure_logging(options.log_level, options.log_format)
        run_reloading(serve)


def _serve(
    target: Target,
    options: WorkOptions,
    given: dict[str, Any],
    metrics_host: str,
    metrics_port: int | None,
) -> None:
    app = target.load()
    logs.configure_logging(options.log_level, options.log_format)
    if adjust := app._core.adjust_work_flags:
        options = WorkOptions.parse(**adjust(given))
    if metrics_port is None:
        run_until_signalled(supervisor_for(app._core, target.require_app_spec(), options))
        return
    # Before the worker says that it is working, since the extra may be missing.
    from queuety.worker import prometheus

    supervisor = supervisor_for(app._core, target.require_app_spec(), options)
    with prometheus.serving_worker(app._core, supervisor, metrics_host, metrics_port):
        run_until_signalled(supervisor)
