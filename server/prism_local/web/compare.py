"""The story report's route. `docs/stories.md` describes it."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from flask import Blueprint, Response, request

from prism_local.analyzer import SENSITIVITIES
from prism_local.errors import InputError
from prism_local.inputs.articles import NewArticle
from prism_local.library.database import LibraryError
from prism_local.library.domains import list_domains
from prism_local.library.store import Library
from prism_local.library.stories import story_articles
from prism_local.stories.analysis import analyse, check_count
from prism_local.stories.comparing import compare
from prism_local.stories.entries import Gathered, check_most
from prism_local.stories.handout import as_file, as_nodes
from prism_local.stories.spreadsheet import as_csv
from prism_local.web.refusals import Refusal
from prism_local.web.service import Service
from prism_local.web.submission import read_body
from prism_models.runtime.validation import fault, one_of

_ARTICLES = "`{}` must be a list of objects, each with an `id`, or with a `text` and any `lean` from -1 to 1."


@dataclass
class _Article:
    id: int | None = None
    text: str | None = None
    title: str | None = None
    url: str | None = None
    outlet: str | None = None
    date: str | None = None
    name: str | None = None
    lean: Annotated[float, msgspec.Meta(ge=-1, le=1)] | None = None


@dataclass
class _Comparison:
    articles: Annotated[list[_Article] | None, fault(_ARTICLES)] = None
    story: Annotated[int | None, fault("`{}` must be a whole number.")] = None
    sensitivity: Annotated[str, one_of(SENSITIVITIES)] = "balanced"


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("compare", __name__)

    @blueprint.errorhandler(LibraryError)
    def unusable(error: LibraryError) -> Response:
        return Refusal(507, "library_unusable", str(error)).to_response()

    @blueprint.post("/v1/compare")
    def story_report() -> dict[str, Any]:
        sent = read_body(request.get_data(cache=False), _Comparison)
        check_count(given := _gather(sent))
        # A turn for each article, so that a long story keeps nobody waiting, and ends when its client goes.
        report = compare(analyse(service.current(), given, sent.sensitivity, service.turn))
        rendered = {"nodes": as_nodes(report), "html": as_file(report), "csv": as_csv(report)}
        return {"report": report.to_dict(), **rendered}

    return blueprint


def _gather(sent: _Comparison) -> Gathered:
    if (sent.articles is None) == (sent.story is None):
        raise InputError("Send either `articles` or a `story`.")
    check_most(len(sent.articles or ()))
    with Library.open() as library:
        given = Gathered(list_domains(library))
        if sent.story is not None:
            if not (stored := story_articles(library, sent.story)):
                raise Refusal(404, "not_found", f"The library has no story {sent.story}. It may have been deleted.")
            check_most(len(stored))
            for article in stored:
                given.add_stored(article)
        for number, one in enumerate(sent.articles or (), 1):
            if one.id is None:
                name = one.name or f"Article {number}"
                given.add(name, _pasted(name, one))
            elif stored := library.get([one.id]):
                given.add_stored(stored[0])
            else:
                raise Refusal(404, "not_found", f"The library has no article {one.id}. It may have been deleted.")
    return given


def _pasted(name: str, sent: _Article) -> NewArticle:
    try:
        return NewArticle(sent.text or "", sent.title, sent.url, sent.lean, sent.date, sent.outlet)
    except InputError as error:
        raise type(error)(f"{name}: {error}") from error
