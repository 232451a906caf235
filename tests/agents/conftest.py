import pytest


@pytest.fixture
def environment(local):
    """What `handin pull` and `handin mcp` read."""
    return {"HANDIN_BASE_URL": local.base_url, "HANDIN_API_KEY": local.token("secrets:read")}
