"""`prism-local topics`, and a server that follows the choice."""

import json
import re
from urllib.parse import urlencode

import pytest
from click.testing import CliRunner

from prism_local.cli import main
from prism_local.userdata.chosen_pack import chosen_pack, pack_file
from prism_local.userdata.packs import free_path
from prism_local.userdata.tokens import current_token
from prism_local.web.app import create_app
from prism_local.web.service import Service
from prism_models.pack import Pack
from prism_models.runtime.checkpoint import SHIPPED
from support.servers import free_port

BUSES = {"id": "buses", "name": "Bus fares", "left": "Buses should be free.", "right": "Riders should pay for buses."}
TOWN = {"format": 1, "name": "My Town", "embedder": "another/model", "topics": [BUSES]}
OLD = "us-2012-2020"


def topics(*arguments, fails=False):
    result = CliRunner().invoke(main, ["topics", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == fails, result.output
    return result.output


def write(path, **changes):
    path.write_text(json.dumps(TOWN | changes), "utf-8-sig")
    return path


def call(service, path, body=None, method="POST"):
    headers = {"Host": "127.0.0.1:8123", "Authorization": f"Bearer {current_token()}"}
    client = create_app(service, 8123).test_client()
    return client.open(path, method=method if body else "GET", headers=headers, json=body).json


@pytest.fixture
def town(tmp_path):
    return write(tmp_path / "town.json")


def test_a_pack_is_imported_used_shown_and_exported_with_its_notes(tmp_path, home):
    topics("import", write(tmp_path / "a.json", note="For Tuesday"))
    assert [line[:9] for line in topics("list").splitlines()] == ["* default", "  us-2012", "  my-town"]
    topics("use", "My Town")
    assert "* my-town" in topics("list")
    assert "Left:  Buses should be free." in topics("show")
    assert "No topic" in topics("show", "--find", "bus tram")
    assert json.loads(topics("export"))["note"] == "For Tuesday"
    assert [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077] == []
    topics("use", "default")
    assert Pack.load(chosen_pack()) == Pack.load()


def test_an_edited_export_of_the_default_pack_takes_its_files_name(tmp_path):
    topics("export", "-o", tmp_path / "Edited.json")
    assert "topics use edited" in topics("import", tmp_path / "Edited.json")
    assert "shipped pack" in topics("import", tmp_path / "Edited.json", "--name", "default", fails=True)


def test_the_older_built_in_pack_goes_by_its_name_and_is_stored_by_no_path(tmp_path, home):
    old = Pack.load(SHIPPED / f"{OLD}.json")
    assert (old.name, len(old.topics), old.version[-12:]) == (OLD, 265, "14ae2dc6e20c")
    assert "Chuck Hagel" in topics("show", OLD, "--find", "hagel")
    assert "Edits" not in topics("use", OLD) and f"* {OLD}" in topics("list")
    assert Pack.load(chosen_pack()) == old and str(SHIPPED) not in (home / "chosen-pack.json").read_text()
    topics("export", "-o", tmp_path / f"{OLD}.json")
    assert "shipped pack" in topics("import", tmp_path / f"{OLD}.json", fails=True)
    assert free_path(OLD).stem == f"{OLD}-2"


def test_a_users_pack_keeps_the_name_that_a_built_in_one_took_later(town, home):
    (home / "packs").mkdir(parents=True)
    own = write(home / "packs" / f"{OLD}.json", name=OLD)
    assert [line[2:].split()[0] for line in topics("list").splitlines()] == ["default", f"built-in:{OLD}", OLD]
    topics("import", write(town, name=OLD, source="Updated."), "--replace")
    topics("use", OLD)
    assert pack_file(OLD) == own and Pack.load(chosen_pack()).source == "Updated."
    topics("use", f"built-in:{OLD}")
    assert len(Pack.load(chosen_pack()).topics) == 265 and own.exists()


def test_the_pack_option_takes_a_file_first_and_then_a_name(tmp_path, monkeypatch):
    def doctor(pack):
        return CliRunner().invoke(main, ["doctor", "--pack", pack, "--port", str(free_port())]).output

    monkeypatch.setenv("PRISM_LOCAL_CACHE", str(tmp_path))  # With no models, it loads none.
    monkeypatch.chdir(tmp_path)
    assert "with 265 topics" in doctor(OLD) and "neither a file nor one of your packs" in doctor("missing")
    write(tmp_path / OLD)
    assert "My Town" in doctor(OLD)


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        *((query, ["gun", "guns"]) for query in ("gun", "GUNS", " gun’s ", '"gun*(')),
        *((query, ["guns"]) for query in ("tax gun", "cafe\u0301 policy", "CAFE", "mayors", "mayor's")),
        *((query, []) for query in ("un", "gun begun", "OR", "NEAR(gun)")),
        ("ai", ["ai"]),
        ("", ["gun", "guns", "begun", "ai"]),
    ],
)
def test_the_command_and_the_server_find_whole_words_in_any_form(town, analyzer, query, ids):
    found = [{"id": "gun", "name": "A gun"}, {"id": "guns", "name": "Guns", "description": "The mayor’s café taxes"}]
    found[1] |= {"left": "Policies matter."}
    others = [{"id": "begun", "name": "Aid has begun"}, {"id": "ai", "name": "AI"}]
    topics("use", write(town, topics=[BUSES | topic for topic in found + others]))
    assert re.findall(r"\((\w+)\)$", topics("show", "--find", query), re.MULTILINE) == ids
    listing = call(Service(analyzer, follows_choice=True), f"/v1/topics?{urlencode({'find': query})}")
    assert [topic["id"] for topic in listing["topics"]] == ids


def test_the_server_switches_among_installed_packs_by_name_alone(town, home, analyzer):
    def use(name, service=None):
        return call(service or following, "/v1/topics/choice", {"name": name}, "PUT")

    following = Service(analyzer, follows_choice=True)
    topics("import", town)
    (home / "packs/broken.json").write_text("{")
    assert use("my-town") == {"version": Pack.load(chosen_pack()).version}
    for name in (str(town), "../packs/my-town", "my-town.json", ""):
        assert use(name)["error"]["code"] == "not_found"
    assert "not valid JSON" in use("broken")["error"]["message"]
    assert use("default", Service(analyzer))["error"]["code"] == "pack_fixed"
    listing = call(following, "/v1/topics")
    assert (listing["pack"]["name"], listing["chosen"]) == ("my-town", "my-town")
    assert listing["packs"] == ["default", OLD, "broken", "my-town"]


def test_nothing_is_overwritten_unasked(town, home):
    topics("import", town)
    topics("import", town)
    assert "--replace" in topics("import", write(town, source="Changed."), fails=True)
    assert "exists" in topics("export", "-o", town, fails=True)
    assert Pack.load(home / "packs/my-town.json").source == ""
    topics("import", town, "--replace")
    assert Pack.load(home / "packs/my-town.json").source == "Changed."


def test_a_packs_words_cannot_name_a_path_or_drive_the_terminal(town, home):
    topics("import", write(town, name="../../token", topics=[BUSES | {"name": "\x1b]0;title\x07"}]))
    assert [path.name for path in home.rglob("*.json")] == ["token.json"] and (home / "packs/token.json").exists()
    assert "\x1b" not in topics("show", "token")


@pytest.mark.parametrize("fault", [{"topics": []}, {"format": 2}])
def test_a_bad_pack_never_replaces_a_good_one(town, tmp_path, fault):
    topics("import", town)
    topics("use", "my-town")
    good, bad = Pack.load(chosen_pack()), write(tmp_path / "bad.json", **fault)
    topics("use", bad, fails=True)
    topics("import", bad, "--replace", fails=True)
    assert "neither a file nor one of your packs: default, us-2012-2020, my-town" in topics(
        "use", "missing", fails=True
    )
    assert Pack.load(chosen_pack()) == good


@pytest.mark.parametrize("spoil", [lambda path: path.write_text("{"), lambda path: path.unlink()])
def test_the_next_start_uses_the_last_good_state_of_a_spoilt_pack(town, spoil, caplog):
    topics("use", town)
    write(town, source="Edited well.")
    assert Pack.load(chosen_pack()).source == "Edited well."
    spoil(town)
    assert Pack.load(chosen_pack()).source == "Edited well."
    assert "last good state" in caplog.text and "Broken" in topics("list")


def test_with_no_good_state_left_a_start_takes_the_default_and_a_server_keeps_its_pack(town, home, analyzer):
    topics("use", town)
    service = Service(analyzer, follows_choice=True)
    call(service, "/v1/topics")
    for path in (town, *home.glob("last-good-pack/*")):
        path.write_text("")
    assert Pack.load(chosen_pack()) == Pack.load()
    assert call(service, "/v1/topics")["pack"]["name"] == "My Town"


def test_a_running_server_follows_the_choice_and_good_edits(town, analyzer):
    service, text = Service(analyzer, follows_choice=True), {"text": "City buses should be free for every rider."}
    assert call(service, "/v1/topics")["pack"]["name"] == "default"
    topics("use", town)
    report = call(service, "/v1/analyze", text)
    assert report["models"]["pack"] == Pack.load(town).version
    assert [topic["id"] for topic in report["topics"]] == ["buses"]

    write(town, topics=[BUSES | {"right": ""}])
    assert call(service, "/v1/analyze", text) == report
    assert "topic 1 needs a `right`" in call(service, "/v1/topics")["problem"]

    write(town, topics=[BUSES | {"name": "Fares"}])
    listing = call(service, "/v1/topics")
    assert (listing["topics"][0]["name"], listing["problem"]) == ("Fares", None)
    assert service.analyzer.hierbias is analyzer.hierbias


def test_a_server_given_a_pack_keeps_it(town, analyzer):
    topics("use", town)
    assert call(Service(analyzer), "/v1/topics")["pack"]["name"] == "default"
