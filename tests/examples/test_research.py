import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "research.py"


def research(*arguments):
    return subprocess.check_output([sys.executable, EXAMPLE, *arguments], text=True)


def test_within_its_budget_the_run_is_approved_and_published():
    output = research()

    assert "Published, approved by the editor:\n  Notes on 'Why queues?'" in output
    assert "The run completed, having used 19 of 40 cost units." in output


def test_past_its_budget_the_run_stops():
    output = research("15")

    assert "max_cost_units is 15" in output
    assert "Published" not in output
