"""What a program finds around it when it starts: as in plain Python, with a few exceptions."""

import builtins
import os
import site
import sys
import time
from functools import partial

from . import values
from .protocol import MAX_DEPTH
from .watch import Watch

_HOME = ".home"  # In the scratch folder.
_real_sleep = time.sleep
LONGEST_SLEEP = 60  # Seconds.


def install(watch: Watch) -> None:
    folder = os.getcwd()
    sys.path.insert(0, folder)
    home = os.path.join(folder, _HOME)
    os.mkdir(home)
    os.environ.update(HOME=home, USERPROFILE=home)
    values.SHORT_PATHS.update({home: "~", folder: "."})

    # The probe starts with -S, which also leaves out these names.
    site.sethelper()
    site.setcopyright()
    vars(builtins).update(exit=sys.exit, quit=sys.exit)

    # Unlike in plain Python, pauses take no time and os.system does nothing.
    vars(time).update(sleep=partial(_sleep, watch))
    vars(os).update(system=lambda command: 0)  # Beginners clear the screen this way.
    set_limit = sys.setrecursionlimit
    vars(sys).update(setrecursionlimit=lambda limit: set_limit(min(limit, MAX_DEPTH)))


def _sleep(watch: Watch, seconds: float) -> None:
    """Return at once, unless the pause is so long that it counts as never ending."""
    frame = sys._getframe(1)
    if frame.f_code.co_filename not in watch.frames.files:
        return _real_sleep(seconds)
    if seconds > LONGEST_SLEEP:
        watch.stop_for("waiting", watch.frames.stack(frame))
    _real_sleep(0)
