"""The pack in use and the choice of another, for the page at `/topics`."""

from dataclasses import dataclass
from typing import Annotated, Any

from flask import Blueprint, request

from prism_local.userdata.chosen_pack import choose, chosen_file
from prism_local.userdata.pack_search import find_topics
from prism_local.userdata.packs import shelved
from prism_local.web.refusals import Refusal
from prism_local.web.service import Service
from prism_local.web.submission import read_body
from prism_models.errors import PackError
from prism_models.runtime.validation import fault

_FIELDS = ("id", "name", "description", "left", "right", "articles", "origin")


@dataclass
class _Choice:
    name: Annotated[str, fault("`{}` must be the name of one of your packs.")]


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("topics", __name__)

    @blueprint.get("/v1/topics")
    def topics() -> dict[str, Any]:
        pack, packs = service.current().pack, shelved()
        chosen = chosen_file() if service.follows_choice else None
        found = find_topics(pack.topics, request.args.get("find", ""))
        return {
            "pack": {"name": pack.name, "version": pack.version, "source": pack.source, "size": len(pack.topics)},
            "packs": list(packs),
            "chosen": next((name for name, path in packs.items() if path == chosen), None),
            "follows_choice": service.follows_choice,
            "problem": service.pack_problem,
            "topics": [{name: getattr(topic, name) for name in _FIELDS} for topic in found],
        }

    @blueprint.put("/v1/topics/choice")
    def use() -> dict[str, Any]:
        """Takes no path, so that a caller cannot have the server open a file of its choosing."""
        name = read_body(request.get_data(), _Choice).name
        if not service.follows_choice:
            raise Refusal(409, "pack_fixed", "The server was started with --pack. Start it without, to switch packs.")
        if (path := shelved().get(name)) is None:
            raise Refusal(404, "not_found", "You have no pack of that name. `prism-local topics import` adds one.")
        try:
            return {"version": choose(path).version}
        except PackError as error:
            raise Refusal(409, "pack_unusable", str(error)) from error
        except OSError as error:
            advice = "Check the free space and the permissions of the data folder."
            raise Refusal(507, "not_saved", f"The choice was not saved: {error.strerror}. {advice}") from error

    return blueprint
