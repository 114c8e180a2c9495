import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from atebench.configuration import corpus_source
from fake_server import FakeServer
from support import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ATEBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ATEBENCH_MIRROR", str(SHARED / "corpora"))
        patch.setenv("WANDB_MODE", "offline")
        patch.setenv("WANDB_DATA_DIR", str(tmp_path_factory.mktemp("wandb")))
        patch.setenv("WANDB_ERROR_REPORTING", "false")
        for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "WANDB_API_KEY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ATEBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def shared():
    """Corpora and recordings that cannot be shipped with the project."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{SHARED} is missing; see docs/architecture.md")
    return SHARED


@pytest.fixture(scope="session")
def acter(shared):
    return corpus_source("acter")


@pytest.fixture(scope="session")
def sample():
    return corpus_source("sample")


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a small, randomly initialised model of the given architecture, with a real tokenizer."""
    from tiny_models import build

    built = {}

    def folder(kind):
        if kind not in built:
            built[kind] = build(kind, tmp_path_factory.mktemp(kind))
        return built[kind]

    return folder


@pytest.fixture
def tiny(tiny_model):
    """The overrides that train a method's tiny model for a few steps."""

    def overrides(method):
        model = tiny_model("roberta" if method.startswith("iobate") else "bart")
        quick = ["trainer.max_epochs=2", "+trainer.limit_train_batches=3", "method.recipe.learning_rate=1e-3"]
        return [f"method={method}", f"method.model={model}", *quick]

    return overrides


@pytest.fixture(scope="session")
def browser():
    from selenium import webdriver

    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    quiet = "headless disable-gpu disable-quic disable-background-networking disable-component-update disable-sync"
    for flag in [*quiet.split(), "disable-dev-shm-usage", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture
def server(empty_cache):
    with FakeServer() as fake:
        yield fake
        fake.shutdown()
