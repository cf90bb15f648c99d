"""The examples in the two papers' pages run."""

import pytest
from test_manual import blocks

EXAMPLES = blocks("docs/knowledge-bases.md", "python") + blocks("docs/mining.md", "python")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda _: "")
def test_an_example_runs_and_its_claims_hold(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert " in example
    exec(example, {})
