"""`srcaudit demo --copy-to` hands out the example's files, and never replaces a user's."""


def test_the_copy_is_the_example_and_may_be_repeated(cli, root, tmp_path):
    folder = tmp_path / "new" / "tutorial"
    assert [cli("demo", "--copy-to", folder).exit_code for _ in range(2)] == [0, 0]
    for name in ("answers.jsonl", "corpus.jsonl"):
        assert (folder / name).read_bytes() == (root / "corpora/library" / name).read_bytes()


def test_a_file_of_the_same_name_is_kept(cli, tmp_path):
    (tmp_path / "corpus.jsonl").write_text("mine")
    result = cli("demo", "--copy-to", tmp_path)
    assert (result.exit_code, "another file has this name" in result.stderr) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("corpus.jsonl", "mine")]


def test_an_option_that_would_be_ignored_is_refused(cli, tmp_path):
    assert cli("demo", "--copy-to", tmp_path, "--verify").exit_code == 2
    assert list(tmp_path.iterdir()) == []
