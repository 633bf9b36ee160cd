import pytest

from sensemill.infra.cluster import Cluster
from sensemill.schemas.settings import load_settings


class Unloadable:
    def __reduce__(self):
        return __import__, ("a_module_that_the_worker_lacks",)


def test_a_call_that_a_worker_cannot_load_fails_at_once():
    with Cluster(load_settings(workers=1)) as cluster:
        assert sorted(cluster.map(pow, [(2, 3), (3, 2)], lambda: None)) == [8, 9]
        with pytest.raises(ImportError):
            list(cluster.map(repr, [(Unloadable(),)], lambda: None))
