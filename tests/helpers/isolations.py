"""Running a test under a chosen isolation."""

import pytest

from pokerlab.checker.running import sandbox

KINDS = ["limits", "landlock", "bubblewrap"]


def require(kind):
    if reason := sandbox.why_not(kind):
        pytest.skip(f"{kind} does not work here: {reason}")


def use(kind, monkeypatch):
    require(kind)
    monkeypatch.setattr(sandbox, "isolation", lambda: kind)
