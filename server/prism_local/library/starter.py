"""A first set of feeds: four outlets each of the left, the center and the right, by the shipped ratings.

The addresses are from the public lists that `docs/feeds.md` credits. The sites themselves could not be tried.
"""

STARTER_FEEDS = (
    "https://www.theguardian.com/us-news/rss",
    "https://www.huffpost.com/section/politics/feed",
    "https://feeds.npr.org/1014/rss.xml",
    "https://www.cbsnews.com/latest/rss/politics",
    "https://thehill.com/homenews/feed/",
    "https://rss.csmonitor.com/feeds/usa",
    "https://rss.upi.com/news/us_news.rss",
    "https://feeds.bbci.co.uk/news/world/rss.xml",
    "https://nypost.com/politics/feed/",
    "https://www.washingtonexaminer.com/section/politics/feed",
    "https://moxie.foxnews.com/google-publisher/politics.xml",
    "https://www.dailywire.com/feeds/rss.xml",
)
