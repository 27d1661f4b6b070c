"""The library's commands and routes in this process, on the session's models."""

import json
import threading
from contextlib import ExitStack
from http.server import ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from prism_local.cli import main
from prism_local.cli.library import adding, finding
from prism_local.inputs.articles import NewArticle
from prism_local.library.store import Library
from prism_local.userdata.tokens import current_token
from prism_local.web.app import create_app
from prism_local.web.service import Service
from support.accounts import ACCOUNTS
from support.sites import Handler


@pytest.fixture
def library():
    with Library.open(create=True) as opened:
        yield opened


@pytest.fixture
def add(library, analyzer):
    def add(text, source="import", **fields):
        return library.add([NewArticle(text, **fields)], analyzer.embedder, source)[0]

    return add


@pytest.fixture
def cover(add):
    """Adds an account of the event from each of the hosts, and gives their ids."""

    def cover(event, hosts, first=0, **fields):
        told = zip(hosts, ACCOUNTS[event][first:], strict=False)
        return [add(text, title=title, url=f"https://{host}/{title}", **fields).id for host, (title, text) in told]

    return cover


@pytest.fixture
def run(analyzer, monkeypatch):
    monkeypatch.setattr(finding, "Analyzer", lambda **options: analyzer)
    monkeypatch.setattr(adding, "load_embedder", lambda: analyzer.embedder)

    def run(*arguments, code=0, input=None):
        result = CliRunner().invoke(main, ["library", *map(str, arguments)], input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def exported(run):
    return lambda: [line for line in map(json.loads, run("export").stdout.splitlines()) if "text" in line]


@pytest.fixture
def call(analyzer):
    client = create_app(Service(analyzer), 80).test_client()

    def call(method, path, body=None, status=200):
        headers = {"Authorization": f"Bearer {current_token()}"}
        response = client.open(f"/v1/library/{path}", method=method, json=body, headers=headers)
        assert response.status_code == status, response.json
        return response.json

    return call


@pytest.fixture
def traces(home):
    """The files in the user's data folder that hold these bytes."""
    return lambda data: [path.name for path in home.rglob("*") if path.is_file() and data in path.read_bytes()]


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(address="127.0.0.1", tls=None):
            server = stack.enter_context(ThreadingHTTPServer((address, 0), Handler))
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.pages, server.seen, server.closing = {}, [], threading.Event()
            server.url = f"http://{address}:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            stack.callback(server.closing.set)
            return server

        yield start


@pytest.fixture
def site(start):
    return start()


@pytest.fixture
def public_site(site, monkeypatch):
    """A site on loopback that passes for one on the internet. Every other address is private."""
    monkeypatch.setattr("prism_local.inputs.fetching.may_follow", lambda address, origin: address == "127.0.0.1")
    return site
