"""What the user has chosen to have done with their feeds unattended. By default, nothing."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from prism_local.userdata.paths import home
from prism_local.userdata.records import Format
from prism_models.runtime.validation import fault

MAX_KEEP_DAYS = 36_500

Days = Annotated[int, fault(f"`{{}}` must be a whole number from 1 to {MAX_KEEP_DAYS}.", ge=1, le=MAX_KEEP_DAYS)]


@dataclass(frozen=True)
class FeedSettings:
    background: bool = False
    """Whether a running server syncs the feeds."""
    keep_days: Days | None = None
    """How long a feed's articles stay. None is for ever."""


FEED_SETTINGS = Format(FeedSettings, "Feeds are not synced in the background, and no article is dropped. Choose again.")
FEED_SETTINGS_FILE = "feeds.json"


def feed_settings() -> FeedSettings:
    return FEED_SETTINGS.read(home() / FEED_SETTINGS_FILE) or FeedSettings()


def change_feed_settings(**changes: Any) -> None:
    FEED_SETTINGS.write(home() / FEED_SETTINGS_FILE, replace(feed_settings(), **changes))
