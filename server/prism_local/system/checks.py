"""What `doctor` looks at. No check downloads, builds or repairs anything."""

import json
import os
import platform
import shlex
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any, Literal, NamedTuple

from packaging.requirements import Requirement

from prism_local.analyzer import Analyzer
from prism_local.errors import PrismError
from prism_local.system.entries import login_entry
from prism_local.system.extension_folder import BROWSERS, default_folder
from prism_local.system.port import is_listening, question_holder
from prism_local.userdata.chosen_pack import CHOSEN_PACK, CHOSEN_PACK_FILE, read_choice
from prism_local.userdata.corrections import CORRECTION, correction_files
from prism_local.userdata.feed_settings import FEED_SETTINGS, FEED_SETTINGS_FILE
from prism_local.userdata.history import HISTORY, HISTORY_FILE
from prism_local.userdata.paths import home
from prism_local.userdata.records import Format
from prism_local.userdata.settings import SETTINGS, SETTINGS_FILE
from prism_local.userdata.tokens import TOKEN, TOKEN_FILE, stored_token
from prism_models.pack import DEFAULT_PACK, Pack
from prism_models.runtime.checkpoint import SHIPPED
from prism_models.runtime.checksums import checksums_match
from prism_models.runtime.device import CUBLAS_DISTRIBUTION, load_on_device
from prism_models.runtime.disk import check_room, in_words
from prism_models.runtime.store import KINDS, build_needs, built_folder, cache_folder

DISTRIBUTION = "prism-local-news"
EXTRAS = {
    "cuda": CUBLAS_DISTRIBUTION,
    "mine": "llama-cpp-python",
    "index": "hnswlib",
    "tables": "pyarrow",
    "ray": "ray",
    "train": "torch",
    "bench": "onnxruntime",
}
"""A distribution that shows that each extra is installed."""

_REINSTALL = "In the checkout, run: pip install ."
_MEMORY = "1 GB"
"""Enough to build the shipped models, and to serve them."""
_TRIAL = "The senator's reckless plan would raise taxes on working families."


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    text: str
    fix: str = ""


Findings = Iterator[Finding]


def check_install() -> Findings:
    faults = list(_unmet_requirements())
    if not (Path(__file__).parents[1] / "web" / "static" / "index.html").is_file():
        faults.append("the server's pages are missing")
    if faults:
        yield Finding("FAIL", f"The installation is incomplete: {'; '.join(faults)}.", _REINSTALL)
    else:
        extras = ", ".join(extra for extra, name in EXTRAS.items() if list(metadata.distributions(name=name))) or "none"
        versions = f"prism-local {metadata.version(DISTRIBUTION)} on Python {platform.python_version()}"
        yield Finding("ok", f"{versions}. Extras: {extras}.")


def _unmet_requirements() -> Iterator[str]:
    for needed in map(Requirement, metadata.requires(DISTRIBUTION) or ()):
        if needed.marker is None or needed.marker.evaluate({"extra": ""}):
            try:
                if not needed.specifier.contains(version := metadata.version(needed.name), prereleases=True):
                    yield f"{needed.name} is {version}, not {needed.specifier}"
            except metadata.PackageNotFoundError:
                yield f"{needed.name} is missing"


def check_models(models: Path | None) -> Findings:
    unready = _unready_models(models)
    for kind, folder in unready.items():
        if models and folder.parent == models:
            yield Finding(
                "FAIL", f"{folder} is damaged or is not an exported model.", "Run `prism-train export` again."
            )
        elif folder.exists():
            # A start trusts a file whose size and times are unchanged, and so misses what a failing disk does.
            fix = "Delete that folder, and run `prism-local serve` to rebuild it."
            yield Finding("FAIL", f"The {kind} model in {folder} is damaged.", fix)
    if missing := [kind for kind, folder in unready.items() if not folder.exists()]:
        downloaded, built = build_needs(SHIPPED / kind for kind in missing)
        after = f", after a download of {in_words(downloaded.size)}" if downloaded.size else ""
        needs = f"about {in_words(downloaded.size + built.size)} of disk and {_MEMORY} of memory"
        fix = f"Run `prism-local serve`. It builds them{after}, and needs {needs}."
        yield Finding("FAIL", f"Not built yet in {cache_folder()}: {', '.join(missing)}.", fix)
        check_room([downloaded, built])
    if not unready:
        size = in_words(sum(file.stat().st_size for folder in _folders(models).values() for file in folder.iterdir()))
        text = f"{', '.join(KINDS)}: built, and their checksums match."
        yield Finding("ok", f"{text} They take {size} of disk, and as much memory while loaded.")


def _folders(models: Path | None) -> dict[str, Path]:
    exported = {kind: models / kind for kind in KINDS if models and (models / kind).is_dir()}
    return {kind: built_folder(SHIPPED / kind) for kind in KINDS} | exported


def _unready_models(models: Path | None) -> dict[str, Path]:
    return {kind: folder for kind, folder in _folders(models).items() if not checksums_match(folder)}


def check_device(device: str, models: Path | None, pack: Path | None) -> Findings:
    if _unready_models(models):  # Loading them would download them.
        name = load_on_device(device, str)[1].name
        yield Finding("note", f"{name} would be tried. A trial run needs the models.")
        return
    analyzer = Analyzer(device, models, pack or DEFAULT_PACK)
    analyzer.analyze(_TRIAL)
    name, reason, advice = analyzer.device
    yield Finding("note" if advice else "ok", f"{name} ({reason}) analysed a trial sentence.", advice)


def check_pack(given: Path | None) -> Findings:
    path, problem = (given, None) if given else read_choice()
    pack = Pack.load(path or DEFAULT_PACK)
    if problem:
        yield Finding("FAIL", f"The chosen pack is unusable, and {pack.version} stands in for it.", problem)
    else:
        yield Finding("ok", f"{pack.version}, with {len(pack.topics)} topics.")


def check_token() -> Findings:
    if TOKEN.load(home() / TOKEN_FILE):
        yield Finding("ok", f"Stored in {home()}.")
    else:
        yield Finding("note", "There is none yet. `prism-local serve` makes it.")


def check_records() -> Findings:
    """Says nothing of those that can be read."""
    named: dict[str, Format[Any]] = {
        SETTINGS_FILE: SETTINGS,
        HISTORY_FILE: HISTORY,
        CHOSEN_PACK_FILE: CHOSEN_PACK,
        FEED_SETTINGS_FILE: FEED_SETTINGS,
    }
    stored = {home() / name: format for name, format in named.items()} | dict.fromkeys(correction_files(), CORRECTION)
    for path, format in stored.items():
        try:
            format.load(path)
        except PrismError as error:
            yield Finding("FAIL", str(error))


def check_folder() -> Findings:
    folder = home()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        fix = "Make it a folder of yours, or set PRISM_LOCAL_HOME to one."
        yield Finding("FAIL", f"{nearest} is not a folder that you can write to.", fix)
    elif nearest != folder:
        yield Finding("note", f"{folder} does not exist yet. `prism-local serve` makes it.")
    elif os.name == "nt":
        yield Finding("note", f"{folder} is writable. Its access list was not checked.")
    else:
        yield from _check_privacy(folder)


def _check_privacy(folder: Path) -> Findings:
    status, quoted = folder.stat(), shlex.quote(str(folder))
    # In a closed folder nothing is exposed; an open token is still one careless copy from it.
    at_risk = folder.iterdir() if status.st_mode & 0o011 else folder.glob(TOKEN_FILE)
    exposed = sorted(path.name for path in at_risk if path.exists() and path.stat().st_mode & 0o066)
    rotate = ", then `prism-local token --rotate`" if any(n.startswith(("token", "extension")) for n in exposed) else ""
    if status.st_uid != os.getuid():
        yield Finding("FAIL", f"{folder} belongs to another user.", "Set PRISM_LOCAL_HOME to a folder of yours.")
    elif exposed:
        text = f"In {folder}, other users have permission to read or change: {', '.join(exposed)}."
        yield Finding("FAIL", text, f"Run `chmod -R go= {quoted}`{rotate}.")
    elif status.st_mode & 0o022:
        yield Finding("FAIL", f"Other users can change {folder}.", f"Run `chmod 700 {quoted}`.")
    elif status.st_mode & 0o044:
        yield Finding("note", f"Other users can list {folder}, but read nothing in it.", f"Run `chmod 700 {quoted}`.")
    else:
        yield Finding("ok", f"{folder} is private to you.")


def check_port(port: int) -> Findings:
    from prism_local.web.listener import bind

    if not is_listening(port):
        bind(port).close()
        yield Finding("note", f"{port} is free: the server is not running.", f"Run `prism-local serve --port {port}`.")
        return
    health, proven = question_holder(port, stored_token())
    elsewhere = "Stop that program, or run `prism-local serve --port` with another port."
    if not health:
        yield Finding("FAIL", f"Another program holds port {port}.", elsewhere)
    elif not proven:
        text = f"The program on port {port} calls itself prism-local, but cannot prove that it knows your token."
        yield Finding("FAIL", text, f"It may be another user's, or have another PRISM_LOCAL_HOME. {elsewhere}")
    elif health.get("version") != metadata.version(DISTRIBUTION):
        text = f"Your server on port {port} is version {health.get('version')}, not the one installed."
        yield Finding("FAIL", text, "Stop it and start it again.")
    else:
        state = "is ready" if health.get("state") == "ready" else "is loading its models"
        yield Finding("ok", f"Your server on port {port} {state}, and proved that it knows your token.")


def check_extension(port: int) -> Findings:
    """Only of the folders that we wrote. A copy from a store keeps its token in the browser."""
    for browser in BROWSERS:
        if (folder := default_folder(browser)).is_dir():
            try:
                config = json.loads((folder / "config.json").read_bytes())
                current = (config["port"], config["token"]) == (port, stored_token())
            except (FileNotFoundError, ValueError, KeyError, TypeError):
                current = False
            if current:
                yield Finding("ok", f"{folder} has this port and token.")
            else:
                fix = f"Run `prism-local extension --browser {browser} --port {port}`, and reload the extension."
                yield Finding("FAIL", f"{folder} does not have this port and token.", fix)


def check_autostart() -> Findings:
    entry = login_entry()
    if entry.exists():
        yield Finding("ok", f"On: {entry.path}" + ("" if entry.is_ours() else " (not as prism-local wrote it)"))


def guarded(findings: Findings) -> Findings:
    """A check that cannot finish is a failure, and the others still run. Our errors carry their own fix."""
    try:
        yield from findings
    except PrismError as error:
        yield Finding("FAIL", str(error))
    except OSError as error:
        yield Finding("FAIL", f"{error}.", "Check the path, its permissions and the free space.")
    except (ImportError, RuntimeError) as error:
        yield Finding("FAIL", f"{error}.", _REINSTALL)
