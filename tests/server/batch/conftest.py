import pytest
from click.testing import CliRunner

from prism_local.cli import main
from prism_models.pack import Pack


@pytest.fixture
def batch(analyzer, monkeypatch):
    """Runs the command on the models that are loaded already."""

    def shared(device, models, pack):
        return analyzer.with_pack(Pack.load(pack)) if pack else analyzer

    monkeypatch.setattr("prism_local.batch.run.Analyzer", shared)
    return lambda *arguments: CliRunner().invoke(main, ["batch", *map(str, arguments)], catch_exceptions=False)
