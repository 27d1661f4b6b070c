"""Fixtures for every suite. They run the real models, the real server and a real browser."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support.servers import LiveServer, running_server

REPOSITORY = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Keeps each test out of the user's data. Built models stay in the shared cache, as they do for users."""
    folder = tmp_path_factory.mktemp("home") / "prism-local"
    monkeypatch.setenv("PRISM_LOCAL_HOME", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """The same for session and module fixtures, which are set up before `home`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRISM_LOCAL_HOME", str(tmp_path_factory.mktemp("session-home")))
        yield


@pytest.fixture(scope="session")
def analyzer():
    from prism_local import Analyzer

    return Analyzer(device="cpu")


@pytest.fixture(scope="session")
def shared_data() -> Path:
    folder = REPOSITORY.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the third-party data in ../shared/data, which may not be redistributed")
    return folder


@pytest.fixture(scope="session")
def live_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[LiveServer]:
    with running_server(tmp_path_factory.mktemp("server-home")) as server:
        yield server


@pytest.fixture(scope="session")
def chromium_path() -> str:
    for name in ("chromium", "chromium-browser"):
        if found := shutil.which(name):
            return found
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        downloaded = playwright.chromium.executable_path
    if not os.path.exists(downloaded):
        pytest.fail("Chromium is not installed. Run `make browser`.")
    return downloaded
