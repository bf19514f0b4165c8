import signal
import traceback
from collections import defaultdict

import pytest
from helpers.support import NO_KERNEL_PROTECTION, ROOT

from pokerlab.checker.feedback import failures
from pokerlab.cli.main import main

SHARED = ROOT.parent / "shared"
NO_DATA = "the public data sets are not in ../shared/data"


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests and every row too")
    parser.addoption(
        "--no-skips",
        action="store_true",
        help="fail if a test is skipped, unless it needs ../shared and there is none",
    )


def pytest_configure(config):
    # A shell starts a background job with Ctrl-C ignored, and every subprocess would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not (config.option.markexpr or config.option.all):
        config.option.markexpr = "not (slow or other_row)"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A table of costly rows names those that always run."""
    rows_of = defaultdict(set)
    for item in items:
        if sample := item.get_closest_marker("sampled"):
            rows_of[item.originalname, sample.args].add(item.callspec.id)
            if item.callspec.id not in sample.args:
                item.add_marker("other_row")
    for (table, names), rows in rows_of.items():
        # One row may be asked for by itself, and then the others are not there.
        if len(rows) > 1 and (unknown := set(names) - rows):
            raise pytest.UsageError(f"{table} has no row named {unknown}")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if not (session.config.getoption("--no-skips") and reporter):
        return
    skips = reporter.stats.get("skipped", [])
    if any(SHARED.exists() or NO_DATA not in str(skip.longrepr) for skip in skips):
        reporter.write_line("\n--no-skips: a skipped test counts as a failure")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def faults_in_feedback_fail_the_test(monkeypatch):
    """The checker gets past them, so that they cost no score. pytest.fail is not an Exception."""
    monkeypatch.setattr(failures, "on_failure", lambda: pytest.fail(traceback.format_exc()))


@pytest.fixture
def public_data():
    if not (SHARED / "data").is_dir():
        pytest.skip(NO_DATA)
    return SHARED / "data"


@pytest.fixture
def no_kernel_protection(monkeypatch):
    """Behave as on a machine with neither bubblewrap nor Landlock, here and in subprocesses."""
    for name, value in NO_KERNEL_PROTECTION.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def cli(capsys):
    """Run the command in this process; return its status, stdout and stderr."""
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())
