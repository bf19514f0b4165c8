"""A fault in the checker's own feedback costs a detail of the report, and never the score."""

import os
import sys
from collections.abc import Callable
from typing import TypeVar

Detail = TypeVar("Detail")


def or_else(make: Callable[[], Detail], instead: Detail) -> Detail:
    try:
        return make()
    except Exception:
        on_failure()
        return instead


def on_failure() -> None:
    """The tests replace this, so that they notice what a user would not."""
    if os.environ.get("POKERLAB_DEBUG"):
        sys.excepthook(*sys.exc_info())
