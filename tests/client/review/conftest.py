import pytest

from vabanque_client.review import judgement


@pytest.fixture
def small_searches(monkeypatch):
    """Make the searches quick. They are then noisier, which no promise may depend on."""
    monkeypatch.setattr(judgement, "_WORK", 3000)
