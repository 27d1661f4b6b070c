"""The library's routes. `docs/library.md` describes them."""

from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, cast, get_args

from flask import Blueprint, Response, request

from prism_local.errors import InputError
from prism_local.extraction import extract_article
from prism_local.inputs.articles import NewArticle
from prism_local.library.articles import Article, Source
from prism_local.library.database import LibraryError
from prism_local.library.diversify import DEFAULT_K, MAX_K
from prism_local.library.exporting import exported_rest
from prism_local.library.forgetting import forget_everything
from prism_local.library.index import VectorIndex
from prism_local.library.perspectives import as_query, find_perspectives
from prism_local.library.placing import place_some, unplaced
from prism_local.library.reading import reading_chart
from prism_local.library.store import MAX_ID, Library
from prism_local.library.stories import describe_story, list_stories, story_of
from prism_local.text.document import check_quotations
from prism_local.userdata.history import history_is_on, set_history
from prism_local.web import feeds
from prism_local.web.refusals import Refusal
from prism_local.web.service import Service
from prism_local.web.submission import Flag, Submission, read_body
from prism_models.runtime.validation import fault

DEFAULT_LIMIT, MAX_LIMIT = 20, 200


_K = Annotated[int, fault(f"`k` must be a whole number from 1 to {MAX_K}.", ge=1, le=MAX_K)]


@dataclass
class _Query(Submission):
    k: _K = DEFAULT_K


@dataclass
class _Count:
    k: _K = DEFAULT_K


@dataclass
class _Scope:
    everything: Flag = False


@dataclass
class _Settings:
    history: Flag


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("library", __name__, url_prefix="/v1/library")
    blueprint.register_blueprint(feeds.routes(service, port))
    index = VectorIndex()

    @blueprint.errorhandler(LibraryError)
    def unusable(error: LibraryError) -> Response:
        return Refusal(507, "library_unusable", str(error)).to_response()

    @blueprint.errorhandler(OSError)
    def unwritable(error: OSError) -> Response:
        advice = "Check the free space and the permissions of your data folder."
        return unusable(LibraryError(f"Cannot use the library: {error.strerror}. {advice}"))

    def store(source: Source) -> dict[str, Any]:
        sent = read_body(request.get_data(), Submission)
        with service.turn(even_if_abandoned=True) as analyzer:
            article = _article(sent)
            if source == "history" and not history_is_on():  # It was turned off while this request waited.
                return {"id": None, "added": False}
            with Library.open(create=True) as library:
                [added] = library.add([article], analyzer.embedder, source)
                library.refresh_vectors(analyzer.embedder)
                place_some(library, index)
                return added._asdict()

    @blueprint.post("/articles")
    def save() -> dict[str, Any]:
        return store("saved")

    @blueprint.post("/history")
    def record() -> dict[str, Any]:
        return store("history") if history_is_on() else {"id": None, "added": False}

    @blueprint.post("/perspectives")
    def perspectives() -> dict[str, Any]:
        sent = read_body(request.get_data(), _Query)
        with service.turn() as analyzer, Library.open() as library:
            return find_perspectives(library, index, analyzer, _article(sent), sent.k)

    @blueprint.post("/articles/<int:id>/perspectives")
    def perspectives_of(id: int) -> dict[str, Any]:
        k = read_body(request.get_data() or b"{}", _Count).k
        with service.turn() as analyzer, Library.open() as library:
            return find_perspectives(library, index, analyzer, as_query(_existing(library, id)), k)

    @blueprint.get("/stories")
    def stories() -> dict[str, Any]:
        at_least, one_sided = _whole("at_least", 1, MAX_ID), bool(_whole("one_sided", 0, 1))
        limit, offset = _whole("limit", DEFAULT_LIMIT, MAX_LIMIT), _whole("offset", 0, MAX_ID)
        with Library.open() as library:
            place_some(library, index)
            return list_stories(library, at_least, one_sided, limit, offset)

    @blueprint.get("/articles/<int:id>/story")
    def story(id: int) -> dict[str, Any]:
        with Library.open() as library:
            place_some(library, index)
            found = story_of(library, _existing(library, id).id)
            return {"story": found and describe_story(library, found), "pending": unplaced(library)}

    @blueprint.post("/reading")
    def reading() -> dict[str, Any]:
        everything = read_body(request.get_data() or b"{}", _Scope).everything
        with service.turn() as analyzer, Library.open() as library:
            return reading_chart(library, analyzer, everything)

    @blueprint.get("/settings")
    def settings() -> dict[str, Any]:
        return {"history": history_is_on()}

    @blueprint.put("/settings")
    def change_settings() -> dict[str, Any]:
        set_history(read_body(request.get_data(), _Settings).history)
        return settings()

    @blueprint.get("/articles")
    def search() -> dict[str, Any]:
        words, source = request.args.get("q", ""), _source()
        limit, offset = _whole("limit", DEFAULT_LIMIT, MAX_LIMIT), _whole("offset", 0, MAX_ID)
        with Library.open() as library:
            return library.listing(words, source, limit, offset)

    @blueprint.get("/articles/<int:id>")
    def show(id: int) -> dict[str, Any]:
        with Library.open() as library:
            article = _existing(library, id)
        return vars(article) | {"rating": article.listed()["rating"]}

    @blueprint.get("/export")
    def export() -> dict[str, Any]:
        with Library.open() as library:
            after = _whole("after", 0, MAX_ID)
            articles = [article.exported() for article in islice(library.articles(after), MAX_LIMIT)]
            return {"articles": articles} | ({} if after else exported_rest(library))

    @blueprint.delete("/articles/<int:id>")
    def delete(id: int) -> dict[str, Any]:
        with Library.open() as library:
            return {"deleted": library.delete([_existing(library, id).id])}

    @blueprint.delete("/history")
    def delete_history() -> dict[str, Any]:
        with Library.open() as library:
            return {"deleted": library.delete_history()}

    @blueprint.delete("/everything")
    def delete_all() -> dict[str, Any]:
        forgotten = forget_everything()
        index.clear()
        service.forget_drafts()
        return {"deleted": forgotten.articles, "corrections": forgotten.corrections}

    return blueprint


def _article(sent: Submission) -> NewArticle:
    if sent.html is None:
        text = sent.text or ""
        spans, dropped = check_quotations(text, sent.spans), len(text) - len(text.lstrip())

        def stored(offset: int) -> int:
            return min(max(offset - dropped, 0), len(text.strip()))

        return NewArticle(text, sent.title, sent.url, quotations=tuple((stored(a), stored(b)) for a, b in spans))
    if (article := extract_article(sent.html, sent.url)) is None:
        raise InputError("This page does not look like an article. If it is one, send its `text`.")
    return NewArticle(article.text, sent.title or article.title, sent.url, quotations=article.quotations)


def _existing(library: Library, id: int) -> Article:
    for article in library.get([id]):
        return article
    raise Refusal(404, "not_found", f"The library has no article {id}. It may have been deleted.")


def _whole(name: str, default: int, most: int) -> int:
    value = request.args.get(name, type=int) if name in request.args else default
    if value is None or not 0 <= value <= most:
        raise InputError(f"`{name}` must be a whole number from 0 to {most}.")
    return value


def _source() -> Source | None:
    source = request.args.get("source") or None
    if source not in (None, *get_args(Source)):
        raise InputError(f"`source` must be one of {', '.join(get_args(Source))}.")
    return cast(Source | None, source)
