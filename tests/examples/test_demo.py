import subprocess
import sys
from pathlib import Path

DEMO = Path(__file__).parents[2] / "examples" / "demo.py"


def demo(folder):
    return subprocess.run([sys.executable, DEMO, folder], capture_output=True, text=True)


def test_the_demo_indexes_a_folder_and_shows_a_retry_a_timeout_and_a_chain(tmp_path):
    (tmp_path / "below").mkdir()
    (tmp_path / "fruit.txt").write_text("Apple pear apple")
    (tmp_path / "below" / "more fruit.txt").write_text("apple, śliwka; pear")
    (tmp_path / "picture.png").write_bytes(b"\x89PNG apple")
    (tmp_path / ".hidden").write_text("apple")
    done = demo(tmp_path)
    assert done.returncode == 0, done.stderr
    for line in (
        "job 4, attempt 1: FileNotFoundError",
        "job 4 is completed",
        "job 5, attempt 1: JobTimeout",
        "6 words, 3 of them different",
        "apple (3), pear (2), śliwka (1)",
        "Done: 6 completed, 1 buried",
    ):
        assert line in done.stdout


def test_the_demo_names_a_missing_folder(tmp_path):
    done = demo(tmp_path / "absent")
    assert (done.returncode, done.stderr) == (1, f"{tmp_path / 'absent'} is not a folder\n")
