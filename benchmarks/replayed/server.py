"""A mirror of one league's services, and the command as it would run at that league's moment."""

import sys
import time
import types

from sources.mirror import Mirror

from replayed.games import Replay, moment_of
from replayed.players import FEEDS

# time_machine would import pytest, which is no part of what is measured.
AT_MOMENT = (
    "import sys; sys.modules['pytest'] = None; import time_machine; time_machine.travel({}).start(); "
    "from priorline.cli import main; main()"
)


def command_at_moment(league):
    return (sys.executable, "-c", AT_MOMENT.format(moment_of(league).timestamp()))


def mirror_of(league, delay):
    """Each reply is made once, so that after a first run the mirror costs only its `delay` in seconds."""
    mirror = Mirror()
    replay = Replay(league).publish(mirror)
    if league in FEEDS:
        FEEDS[league](replay, mirror)
    mirror.routes = {
        part: _delayed(reply, delay) for part, reply in ({"/": _missing} | mirror.routes).items()
    }
    return mirror


def _missing(request):
    request.answer(b"", 404)


def _delayed(reply, delay):
    made = {}

    def answer(request):
        def keep(*parts):
            made[request.path] = parts

        if request.path not in made:
            reply(types.SimpleNamespace(path=request.path, answer=keep)) if callable(reply) else keep(reply)
        time.sleep(delay)
        request.answer(*made[request.path])

    return answer
