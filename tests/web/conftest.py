import pytest
from fastapi.testclient import TestClient

from enfilade.web.app import create_app


@pytest.fixture
def client(sample_guide):
    return TestClient(create_app(sample_guide))


@pytest.fixture
def staff(client):
    return {"Authorization": f"Bearer {client.app.state.staff_token}"}


@pytest.fixture
def arrive(client):
    """Makes a visitor, and gives their code and their headers."""

    def make(headers=None, **keys):
        ticket = client.post("/v1/visitors", json=keys, headers=headers).json()
        return ticket["visitor"], {"Authorization": f"Bearer {ticket['token']}"}

    return make
