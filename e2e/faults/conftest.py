import pytest

from faults.proxy import Proxy
from stores.conftest import minio, s3, set_variables

__all__ = ["minio", "s3", "set_variables"]


@pytest.fixture
def proxy(s3):
    with Proxy(s3.endpoint) as proxy:
        yield proxy
