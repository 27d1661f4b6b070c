"""`prism-local autostart`, in a temporary home, with scripts that stand in for the service managers."""

import os
import plistlib
import shutil
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from prism_local.cli import main
from prism_local.system.entries import login_entry
from prism_local.userdata.settings import remember_port
from prism_local.userdata.tokens import current_token
from support.servers import free_port

AWKWARD = 'my "news" 100%h $HOME it\'s \\ & é'
SYSTEMD_ANALYZE = shutil.which("systemd-analyze")


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("systemctl", "launchctl"):
        (tmp_path / "bin" / name).write_text('#!/bin/sh\necho "$@" >> "$HOME/calls"\n')
        (tmp_path / "bin" / name).chmod(0o755)
    for name, value in {"HOME": tmp_path, "APPDATA": tmp_path / "Roaming", "PATH": tmp_path / "bin"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setattr("platform.system", lambda: "Linux")
    remember_port(free_port())
    return tmp_path


@pytest.fixture(params=["Linux", "Darwin", "Windows"])
def entry(request, user, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: request.param)
    return login_entry()


def autostart(*arguments, fails=False):
    result = CliRunner().invoke(main, ["autostart", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == fails, result.output
    return result.output


def test_on_keeps_the_home_and_port_but_not_the_token_and_off_leaves_nothing(entry, user, home):
    remember_port(port := free_port())
    autostart("on")
    autostart("on")
    written = entry.path.read_text()
    assert entry.path.is_relative_to(user)
    assert str(home) in written and str(port) in written and current_token() not in written
    autostart("off")
    assert list(user.rglob("*prism-local*")) == []
    assert "already off" in autostart("off")


@pytest.mark.parametrize("kind", ["foreign", "edited", "link"])
def test_a_file_that_we_did_not_write_is_left_alone(entry, user, kind):
    autostart("on")
    ours = entry.path.read_bytes()
    entry.path.unlink()
    (user / "calls").unlink(missing_ok=True)
    content = {"foreign": b"Mine.\n", "edited": ours.replace(b"--port", b"--pack"), "link": ours}[kind]
    (user / "theirs").write_bytes(content)
    (entry.path.symlink_to if kind == "link" else entry.path.hardlink_to)(user / "theirs")
    for word in ("on", "off"):
        assert "left alone" in autostart(word, fails=True)
    assert entry.path.read_bytes() == content and not (user / "calls").exists()


def test_the_unit_is_enabled_started_and_stopped(user):
    autostart("on")
    assert (user / ".config/systemd/user/default.target.wants/prism-local.service").resolve() == login_entry().path
    autostart("off")
    calls = ["--user daemon-reload", "--user restart prism-local.service", "--user stop prism-local.service"]
    assert (user / "calls").read_text().splitlines() == calls


def test_it_says_when_the_server_was_not_started(user):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        assert "not started now: a program holds port" in autostart("on", "--port", holder.getsockname()[1])
    (user / "bin/systemctl").unlink()
    assert "not started now: systemctl is missing" in autostart("on")


@pytest.mark.skipif(not SYSTEMD_ANALYZE, reason="needs systemd-analyze")
def test_systemd_reads_awkward_paths_as_they_were_and_logs_no_output(user, monkeypatch):
    monkeypatch.setenv("PRISM_LOCAL_HOME", str(user / AWKWARD))
    monkeypatch.setattr(sys, "executable", "/opt/it's 5%h/python")
    autostart("on", "--port", free_port())
    # `verify` parses the file with no running manager, and at this level prints what it understood.
    environment = {**os.environ, "XDG_RUNTIME_DIR": str(user), "SYSTEMD_LOG_LEVEL": "debug"}
    command = [SYSTEMD_ANALYZE, "--user", "--man=no", "verify", login_entry().path]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert f"Environment: PRISM_LOCAL_HOME={user / AWKWARD}\n" in result.stdout
    assert '"/opt/it\'s 5%h/python" -P -m prism_local serve' in result.stdout
    assert "StandardOutput: null" in result.stdout


def test_the_launchd_agent_holds_awkward_paths_and_logs_no_output(user, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setenv("PRISM_LOCAL_HOME", str(user / AWKWARD))
    autostart("on", "--port", port := free_port())
    agent = plistlib.loads(login_entry().path.read_bytes())
    assert agent["EnvironmentVariables"]["PRISM_LOCAL_HOME"] == str(user / AWKWARD)
    assert agent["ProgramArguments"] == [sys.executable, "-P", "-m", "prism_local", "serve", "--port", str(port)]
    assert agent["RunAtLoad"] and agent["StandardOutPath"] == "/dev/null"


def test_the_windows_script_escapes_variables_and_logs_no_output(user, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setenv("PRISM_LOCAL_HOME", "/R&D %PATH% é")
    autostart("on", "--port", free_port())
    script = login_entry().path.read_bytes().decode()
    assert 'set "PRISM_LOCAL_HOME=/R&D %%PATH%% é"\r\n' in script and " >nul 2>&1\r\n" in script


def test_a_path_with_a_line_break_is_refused(entry, user, monkeypatch):
    monkeypatch.setenv("PRISM_LOCAL_HOME", str(user / "two\nlines"))
    assert "another folder" in autostart("on", "--port", free_port(), fails=True)
    assert not entry.exists()
