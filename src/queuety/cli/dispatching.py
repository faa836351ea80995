"""`queuety dispatch`."""

from __future__ import annotations

import re
from collections.abc import Generator
from contextlib import ExitStack, closing
from difflib import get_close_matches
from typing import Any, BinaryIO, get_args

import click

from queuety import OptionError, PayloadError, Queuety, UnknownHandler
from queuety.cli.filters import tag_flag
from queuety.cli.json_lines import JsonLines, parse_payload
from queuety.cli.mistakes import remark
from queuety.cli.output import format_option, say, show_record, show_rows
from queuety.cli.progress import progress_bar
from queuety.cli.target import Target, pass_target
from queuety.cli.text import counted
from queuety.dispatch.drafting import draft
from queuety.jobs.handlers import ClassHandler
from queuety.jobs.options import OnBurial, check_options
from queuety.support import checks


@click.command()
@click.argument("name")
@click.option("--payload", metavar="JSON", help="A JSON object.  [default: {}]")
@click.option(
    "--from",
    "source",
    type=click.File("rb"),
    metavar="FILE",
    help="One job for each line of this JSON Lines file, all or none; - for standard input.",
)
@click.option("--queue", metavar="NAME", help="In place of the handler's own queue.")
@click.option("--priority", metavar="LEVEL", help="low, normal, high or urgent; or 0 to 3.")
@click.option("--delay", type=float, metavar="SECONDS", help="How long to wait before running.")
@click.option("--max-attempts", type=int, metavar="N", help="Runs in all, the first included.")
@click.option("--timeout", type=float, metavar="SECONDS", help="The limit on each attempt.")
@click.option(
    "--expires-after",
    type=float,
    metavar="SECONDS",
    help="Start nothing this long after it is due.",
)
@click.option("--unique", is_flag=True, help="Add nothing if the same unique job is unfinished.")
@click.option(
    "--debounce-for",
    type=float,
    metavar="SECONDS",
    help="Replace a pending twin, and wait this long for another.",
)
@click.option("--debounce-key", metavar="KEY", help="What twins share, in place of a payload.")
@click.option("--debounce-max", type=float, metavar="SECONDS", help="The longest wait in all.")
@click.option("--sequence-key", metavar="KEY", help="Run in order with the jobs of this key.")
@click.option(
    "--sequence-on-burial",
    type=click.Choice(get_args(OnBurial)),
    help="What the rest of the sequence does if this job is buried.",
)
@tag_flag("A tag to find the job by. May be repeated.")
@click.option("--fair-key", metavar="KEY", help="Take turns with the queue's other keys.")
@click.option("--fair-weight", type=float, metavar="N", help="The key's share.  [default: 1]")
@click.option("--chunk-size", type=int, metavar="N", help="The most jobs in a handle_many call.")
@click.option(
    "--chunk-wait", type=float, metavar="SECONDS", help="How long to wait for a chunk to fill."
)
@click.option("--chunk-key", metavar="KEY", help="Share a chunk only with the jobs of this key.")
@click.option("--keep-for", type=float, metavar="SECONDS", help="In place of retention_days.")
@format_option
@pass_target
def dispatch(
    target: Target,
    /,
    name: str,
    payload: str | None,
    source: BinaryIO | None,
    output_format: str,
    **flags: Any,
) -> None:
    """Add a job, or one for each line of a file.

    NAME is a handler's name, or a job's as module.name. With --app, a job's payload is
    checked before anything is written.

    \b
      queuety dispatch send_email --payload '{"to": "ada@example.com"}'
      queuety dispatch send_email --from recipients.jsonl --queue emails
    """
    if payload is not None and source is not None:
        raise click.UsageError("give --payload or --from, not both")
    checks.name("NAME", name)
    options = _options(**flags)
    app = target.open(writes=True)
    doubt = _doubt_about(app, name) if target.app_spec else None
    if source is None:
        _dispatch_one(app, name, "{}" if payload is None else payload, options, output_format)
    else:
        _dispatch_lines(app, name, source, options, output_format)
    if doubt:
        remark(doubt)


def _options(priority: str | None, unique: bool, **others: Any) -> dict[str, Any]:
    level = int(priority) if priority in ("0", "1", "2", "3") else priority
    options = {"priority": level, "unique": unique or None, **others}
    check_options(options)  # now, so that no line of a file is blamed for them
    return options


def _doubt_about(app: Queuety, name: str) -> str | None:
    """Another app's workers may know the name, so an unknown one is not refused."""
    registry = app._core.registry
    try:
        registry.resolve(name)
    except UnknownHandler:
        close = get_close_matches(name, [handler.name for handler in registry.handlers()], n=1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        return f"warning: this app has no job class or handler named {name!r}{hint}"
    return None


def _checked(app: Queuety, name: str, payload: dict[str, Any]) -> dict[str, Any]:
    handler = app._core.registry.cached(name)
    if isinstance(handler, ClassHandler):
        return handler.check_input(payload, app._core.settings.max_payload_bytes)
    return payload


def _dispatch_one(
    app: Queuety, name: str, text: str, options: dict[str, Any], output_format: str
) -> None:
    try:
        payload = parse_payload(text)
    except PayloadError as error:
        raise click.UsageError(f"--payload: {error}") from None
    payload = _checked(app, name, payload)
    handle = app.dispatch(name, payload, **options)
    if output_format != "table":
        show_record({"id": handle.id, "duplicate": handle.duplicate}, output_format)
    elif handle.duplicate and draft(app._core, name, payload, check_options(options)).debounce:
        say(f"Replaced the payload of job {handle.id}, which is pending.")
    elif handle.duplicate:
        say(f"Nothing was added: job {handle.id} is the same.")
    else:
        say(f"Dispatched job {handle.id}.")


def _dispatch_lines(
    app: Queuety, name: str, source: BinaryIO, options: dict[str, Any], output_format: str
) -> None:
    lines = JsonLines(source, app._core.settings.max_payload_bytes)
    added: list[int] = []
    app.on("dispatched", lambda event: added.append(event.id))

    def items(bars: ExitStack) -> Generator[dict[str, Any]]:
        with progress_bar("Reading", lines.size) as show:
            for payload in lines.payloads(show):
                yield {"handler": name, "payload": _checked(app, name, payload), **options}
        bars.enter_context(progress_bar("Writing"))

    try:
        with ExitStack() as bars, closing(items(bars)) as reading:
            ids = app.batch(reading)
    except (OptionError, PayloadError) as error:
        # A batch checks each item as it takes it, so the bad one is the last that was read.
        reason = re.sub(r"^item \d+: ", "", str(error))
        raise click.ClickException(
            f"line {lines.line_number}: {reason}; nothing was dispatched"
        ) from None
    if output_format != "table":
        show_rows(({"id": job_id} for job_id in ids), ["id"], output_format)
    elif duplicates := len(ids) - len(added):
        say(
            f"Dispatched {counted(len(added), 'job')}; left out {counted(duplicates, 'duplicate')}."
        )
    else:
        say(f"Dispatched {counted(len(added), 'job')}.")
