import json

import pytest

from prism_local.errors import InputError
from prism_local.system.extension_folder import default_folder, refresh_default_folders, write_extension
from prism_local.userdata.tokens import current_token, rotate_token


def read(path):
    return json.loads(path.read_bytes())


def test_the_folder_is_complete_and_private(tmp_path):
    tmp_path.chmod(0o755)
    write_extension(tmp_path, "chromium", 8123)
    manifest = read(tmp_path / "manifest.json")
    assert read(tmp_path / "config.json") == {"port": 8123, "token": current_token()}
    assert all(
        (tmp_path / name).is_file() for name in [manifest["background"]["service_worker"], *manifest["icons"].values()]
    )
    assert not any(path.stat().st_mode & 0o077 for path in [tmp_path, *tmp_path.rglob("*.*")])


def test_firefox_gets_its_own_manifest(tmp_path):
    write_extension(tmp_path, "firefox", 8123)
    manifest = read(tmp_path / "manifest.json")
    assert "service_worker" not in manifest["background"]
    assert (tmp_path / manifest["background"]["scripts"][0]).is_file()
    assert manifest["browser_specific_settings"]["gecko"]["id"]


def test_rewriting_drops_old_sources_and_keeps_other_files(tmp_path):
    write_extension(tmp_path, "chromium", 8123)
    (tmp_path / "src" / "old.js").touch()
    (tmp_path / "notes.txt").touch()
    write_extension(tmp_path, "chromium", 8124)
    assert read(tmp_path / "config.json")["port"] == 8124
    assert not (tmp_path / "src" / "old.js").exists()
    assert (tmp_path / "notes.txt").exists()


def test_an_unrelated_folder_is_left_alone(tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        write_extension(tmp_path, "chromium", 8123)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_refreshing_renews_only_the_folders_that_exist():
    write_extension(default_folder("firefox"), "firefox", 8123)
    token = rotate_token()
    refresh_default_folders()
    assert read(default_folder("firefox") / "config.json") == {"port": 8123, "token": token}
    assert not default_folder("chromium").exists()
