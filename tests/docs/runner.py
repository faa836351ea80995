"""Runs one page's examples in the current folder. The conventions are in test_pages.py."""

import ast
import asyncio
import doctest
import inspect
import io
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
import tomllib
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
SHELLS = {"sh", "bash", "console"}
NOT_EXAMPLES = {"text", "mermaid", "diff"}
PARSERS = {"json": json.loads, "toml": tomllib.loads}
DIRECTIVES = {"background", "raises", "fails", "output", "elsewhere"}
COMMENT = re.compile(r"\s*<!-- test: (\w+)(.*?)-->\s*", re.DOTALL)
FILE_NAME = re.compile(r"# ([\w/.-]+\.\w+)\n")
PIP_INSTALL = re.compile(r"^(?:python3? -m )?pip install .*$", re.MULTILINE)
PATIENCE = 60


@dataclass
class Block:
    line: int
    language: str
    source: str
    directive: str = ""
    argument: str = ""


def read_blocks(page):
    directive = ()
    for token in MarkdownIt().parse(page.read_text()):
        if token.type == "fence":
            yield Block(token.map[0] + 1, token.info.strip(), token.content, *directive)
            directive = ()
        elif token.type == "html_block" and "<!-- test" in token.content:
            word, rest = COMMENT.fullmatch(token.content).groups()
            if word in DIRECTIVES:
                directive = word, rest.strip()
            else:
                yield Block(token.map[0] + 1, word, textwrap.dedent(rest).lstrip("\n"))


class Command:
    """A shell block, in a process group of its own."""

    def __init__(self, block):
        script = block.source
        if block.language == "console":
            script = "\n".join(re.findall(r"^\$ ((?:.*\\\n)*.*)", script, re.MULTILINE))
        script = PIP_INSTALL.sub(check_extras, script)
        descriptor, self.log = tempfile.mkstemp(dir=".", prefix=".output")
        self.process = subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", f"trap : TERM\n{script}"],
            stdout=descriptor,
            stderr=subprocess.STDOUT,
            process_group=0,
        )
        os.close(descriptor)

    @property
    def output(self):
        return Path(self.log).read_text()

    def await_text(self, text):
        deadline = time.monotonic() + PATIENCE
        while not (self.output and text in self.output):
            assert self.process.poll() is None, f"it ended before printing {text!r}"
            assert time.monotonic() < deadline, f"it never printed {text!r}"
            time.sleep(0.02)

    def stop(self):
        for request in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(self.process.pid, request)
                self.process.wait(PATIENCE)
        print(self.output, end="")


def check_extras(line):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for extras in re.findall(r"(?:queuety|\.)\[(.*?)\]", line.group()):
        unknown = set(extras.split(",")) - set(project["optional-dependencies"])
        assert not unknown, f"no such extra: {unknown}"
    return ":"


class Page:
    def __init__(self, path):
        self.path = path
        self.module = sys.modules["example"] = ModuleType("example")
        self.loop = asyncio.Runner()
        self.commands = []
        self.printed = ""

    def run(self):
        try:
            for block in read_blocks(self.path):
                print(f"--- {self.path.name}:{block.line}")
                self.run_block(block)
            self.stop_background()
        finally:
            for command in self.commands:
                command.stop()

    def run_block(self, block):
        if block.directive == "elsewhere":
            path, name = block.argument.split("::")
            assert f"def {name}(" in (ROOT / path).read_text(), f"no test {block.argument}"
        elif block.directive == "output":
            self.check_output(block)
        elif block.language == "stop":
            self.stop_background()
        elif block.language in SHELLS:
            self.run_shell(block)
        elif block.language not in NOT_EXAMPLES:
            self.run_source(block)

    def run_source(self, block):
        if block.language in PARSERS:
            PARSERS[block.language](block.source)
        if named := FILE_NAME.match(block.source):
            self.save(block, Path(named[1]))
        elif block.language == "python":
            self.run_python(block)
        elif block.language == "pycon":
            self.run_doctest(block)
        else:
            assert block.language in PARSERS, f"cannot run a block of {block.language!r}"

    def save(self, block, path):
        assert not path.is_absolute() and ".." not in path.parts, f"{path} is outside the folder"
        if block.language == "python":
            self.compile(block)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(block.source)
        sys.path_importer_cache.clear()

    def compile(self, block):
        source = "\n" * block.line + block.source  # so that tracebacks give the page's lines
        return compile(source, str(self.path), "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)

    def run_python(self, block):
        expected = block.argument if block.directive == "raises" else None
        try:
            with redirect_stdout(io.StringIO()) as printed:
                outcome = eval(self.compile(block), vars(self.module))
                if inspect.iscoroutine(outcome):
                    self.loop.run(outcome)
        except Exception as error:
            if expected not in [kind.__name__ for kind in type(error).__mro__]:
                raise
            printed.write(f"{type(error).__name__}: {error}\n")
        else:
            assert not expected, f"it did not raise {expected}"
        finally:
            self.printed = printed.getvalue()
            print(self.printed, end="")

    def run_doctest(self, block):
        name = str(self.path)
        test = doctest.DocTestParser().get_doctest(block.source, {}, name, name, block.line)
        test.globs = vars(self.module)
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        assert not runner.run(test, clear_globs=False).failed

    def run_shell(self, block):
        command = Command(block)
        self.commands.append(command)
        if block.directive == "background":
            command.await_text(block.argument)
        else:
            status = command.process.wait(PATIENCE)
            self.commands.pop().stop()
            assert bool(status) == (block.directive == "fails"), f"it exited with {status}"
        self.printed = command.output

    def stop_background(self):
        while self.commands:
            status = self.commands[-1].process.poll()
            self.commands.pop().stop()
            assert not status, f"a background command exited with {status}"

    def check_output(self, block):
        pieces = ("".join(piece.split()) for piece in re.split(r"\n|\.\.\.", block.source))
        rest = "".join(self.printed.split())
        for piece in filter(None, pieces):
            _, found, rest = rest.partition(piece)
            assert found, f"the previous block did not print {piece!r}"


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("the page took too long"))
    sys.path[0] = str(Path.cwd())
    sys.dont_write_bytecode = True  # a page may save one file twice within a second
    Page(Path(sys.argv[1])).run()
