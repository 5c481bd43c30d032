import pytest
from feeds.made_up import Feeds
from sources.conftest import _no_waiting_for_the_disk, mirror, time, world  # noqa: F401


@pytest.fixture
def feeds(mirror, time):  # noqa: F811
    return lambda league: Feeds(league, mirror, time)
