"""A news site on loopback, whose pages and feeds a test sets."""

from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler


def page(subject):
    paragraphs = "".join(
        f"<p>{f'The {subject} was debated at length on day {n} of the session. ' * 4}</p>" for n in range(4)
    )
    return 200, {"Content-Type": "text/html"}, f"<html><article><h1>On the {subject}</h1>{paragraphs}</article></html>"


def rss(*items, etag='"1"'):
    body = "".join(
        f"<item><title>{title}</title><link>{link}</link><description>{escape(summary)}</description>"
        "<pubDate>Wed, 01 May 2024 10:00:00 GMT</pubDate></item>"
        for title, link, summary in items
    )
    headers = {"ETag": etag, "Last-Modified": "Wed, 01 May 2024 10:00:00 GMT", "Content-Type": "text/html"}
    return 200, headers, f'<?xml version="1.0"?><!-- <html> --><rss version="2.0"><channel>{body}</channel></rss>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers))
        status, headers, body = self.server.pages.get(self.path, (404, {}, ""))
        if "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, ""
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write((body or "").encode())
            while body is None and not self.server.closing.wait(0.05):
                self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass
