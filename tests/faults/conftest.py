import contextlib

import pytest

from tests.faults.cluster import Cluster
from tests.faults.work import KINDS


@pytest.fixture(scope="package")
def cluster(models, provider_server, tmp_path_factory):
    """The first schools are one for each kind of work. The last five are for other tests."""
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.start(schools=len(KINDS) + 5)
        yield cluster
