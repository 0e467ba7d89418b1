"""The quick part of scripts/fuzz."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize("target", ["mentions", "rationales", "chats", "tables", "replies"])
def test_damaged_input_neither_crashes_nor_stalls_nor_shifts_a_span(root, target):
    command = [sys.executable, root / "scripts/fuzz", target, "--cases", "100", "--longest-run", "1000"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == f"{target}: 0 of 100 cases failed\n", done.stderr
