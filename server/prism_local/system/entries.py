"""The file that makes each operating system start a command at login, and the signature that shows it is ours."""

import hashlib
import os
import platform
import plistlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from prism_local.errors import PrismError

UNIT = "prism-local.service"
LABEL = "local.prism-local.serve"
SIGNATURE = "Written by prism-local autostart, format 1, checksum "

Render = Callable[[Sequence[str], Mapping[str, str]], str]


@dataclass(frozen=True)
class Entry:
    path: Path
    render: Render
    """From a command and its environment. Each format discards standard output, where `serve` prints the token."""
    comment: str
    """The format's comment line."""

    def content(self, command: Sequence[str], environment: Mapping[str, str]) -> bytes:
        for value in (*command, *environment.values()):
            if not value.isprintable():
                raise PrismError(f"{value!a} holds a character that a start-up file cannot. Use another folder.")
        return self._signed(self.render(command, environment).encode())

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def is_ours(self) -> bool:
        """Whether the file is just as we wrote it."""
        if self.path.is_symlink() or not self.path.is_file():
            return False
        data = self.path.read_bytes()
        return data == self._signed(b"".join(data.splitlines(keepends=True)[:-1]))

    def _signed(self, body: bytes) -> bytes:
        return body + self.comment.format(SIGNATURE + hashlib.sha256(body).hexdigest()[:16]).encode()


def login_entry() -> Entry:
    match platform.system():
        case "Darwin":
            return Entry(Path.home() / f"Library/LaunchAgents/{LABEL}.plist", _launchd_agent, "<!-- {} -->\n")
        case "Windows":
            roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
            startup = roaming / "Microsoft/Windows/Start Menu/Programs/Startup"
            return Entry(startup / "prism-local.cmd", _windows_script, "rem {}\r\n")
    return Entry(platformdirs.user_config_path() / "systemd/user" / UNIT, _systemd_unit, "# {}\n")


def _systemd_unit(command: Sequence[str], environment: Mapping[str, str]) -> str:
    def quoted(word: str) -> str:
        return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'

    # systemd refuses a program whose path holds a quote or a backslash, but takes any path as an argument.
    words = ["/bin/sh", "-c", 'exec "$@"', "sh", *command]
    lines = [
        "[Unit]",
        "Description=prism-local server",
        "StartLimitIntervalSec=300",
        "StartLimitBurst=5",
        "",
        "[Service]",
        *(f"Environment={quoted(f'{name}={value}')}" for name, value in environment.items()),
        f"ExecStart={' '.join(quoted(word).replace('$', '$$') for word in words)}",
        "StandardOutput=null",
        "StandardError=journal",
        "Restart=on-failure",
        "RestartSec=10",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(lines) + "\n"


def _launchd_agent(command: Sequence[str], environment: Mapping[str, str]) -> str:
    agent = {
        "Label": LABEL,
        "ProgramArguments": list(command),
        "EnvironmentVariables": dict(environment),
        "RunAtLoad": True,
        "ProcessType": "Interactive",  # Otherwise launchd throttles it as background work.
        "StandardOutPath": "/dev/null",
    }
    return plistlib.dumps(agent).decode()


def _windows_script(command: Sequence[str], environment: Mapping[str, str]) -> str:
    def quoted(word: str) -> str:
        if '"' in word:
            raise PrismError(f"{word} holds a quotation mark, which no Windows path can. Remove it.")
        return '"' + word.replace("%", "%%") + '"'

    windowless = Path(command[0]).with_name("pythonw.exe")
    words = [str(windowless) if windowless.exists() else command[0], *command[1:]]
    lines = [
        "@echo off",
        "chcp 65001 >nul",  # The lines below are UTF-8.
        "setlocal DisableDelayedExpansion",
        *(f"set {quoted(f'{name}={value}')}" for name, value in environment.items()),
        f'start "" /b {" ".join(map(quoted, words))} >nul 2>&1',
    ]
    return "\r\n".join(lines) + "\r\n"
