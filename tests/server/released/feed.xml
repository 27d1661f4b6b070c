<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel><title>Harlow Bay Courier</title>
<item><guid isPermaLink="false">courier-1</guid><title>Pier closes</title><pubDate>Wed, 01 May 2024 10:00:00 GMT</pubDate>
<description>The north ferry pier will close for nine months while its piles are replaced.</description></item>
<item><guid isPermaLink="false">courier-2</guid><title>Regatta moved</title>
<description>The summer regatta has been moved to the second weekend of August.</description></item>
</channel></rss>
