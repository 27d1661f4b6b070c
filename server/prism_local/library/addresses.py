"""Adds whatever is at an address that the user gave: a feed, an article, or a site that announces a feed."""

from dataclasses import replace

from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs.feeds import announced_feed, is_feed
from prism_local.inputs.fetching import download
from prism_local.inputs.sources import NotArticleError, downloaded_article
from prism_local.library.feeds import follow
from prism_local.library.importing import Importer


def add_address(importer: Importer, url: str, lean: float | None) -> None:
    page = download(url, MAX_MARKUP_BYTES)
    if is_feed(page.text):
        return follow(importer, url, lean, page)
    try:
        article = downloaded_article(url, page)
    except NotArticleError:
        if not (feed := announced_feed(page)):
            raise
        importer.warn(f"{url} is not an article, but announces the feed {feed}.")
        follow(importer, feed, lean, download(feed, MAX_MARKUP_BYTES, origin=page.origin), page.origin)
    else:
        importer.add([replace(article, lean=lean)], "import", revise=True)
