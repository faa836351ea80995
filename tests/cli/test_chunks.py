from tests.chunks.chunked_jobs import Item


def test_jobs_from_a_file_gather_and_say_why_they_wait(cli, app, tmp_path, diary):
    (tmp_path / "items.jsonl").write_text("".join(f'{{"number": {n}}}\n' for n in range(4)))

    assert cli("dispatch", f"{Item.__module__}.Item", "--from", "items.jsonl").status == 0
    app.flush()

    assert [entry.numbers for entry in diary.entries("chunk")] == [[0, 1, 2]]
    [left] = app.jobs("pending")
    assert "its chunk" in cli("inspect", left.id).output
    assert "~party" not in cli("limits").output
