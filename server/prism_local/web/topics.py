"""The pack in use, for the page at `/topics`."""

from typing import Any

from flask import Blueprint

from prism_local.web.service import Service

_FIELDS = ("id", "name", "left", "right", "articles", "origin")


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("topics", __name__)

    @blueprint.get("/v1/topics")
    def topics() -> dict[str, Any]:
        with service.turn() as analyzer:
            pack = analyzer.pack
        return {
            "pack": {"name": pack.name, "version": pack.version, "source": pack.source},
            "follows_choice": service.follows_choice,
            "problem": service.pack_problem,
            "topics": [{name: getattr(topic, name) for name in _FIELDS} for topic in pack.topics],
        }

    return blueprint
