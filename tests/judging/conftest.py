import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Keep the default log out of the repository, and the developer's own key and server out of the tests."""
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
