"""A copy from a zip, which holds no token, pairs with the real server through the server's own page."""

import pytest
from playwright.sync_api import expect

from prism_local.userdata.tokens import rotate_token
from support.servers import free_port

from .base import page_source
from .scripted_server import ScriptedServer


def unconfigure(reader):
    (reader.folder / "config.json").unlink(missing_ok=True)
    reader.close_tabs()
    settings = reader.open_settings()
    if reader.has("#unpair"):
        reader.press("#unpair")
    reader.wait_for_text("Not paired", "#connection")
    return settings


@pytest.fixture
def unpaired(either):
    yield either, unconfigure(either)
    unconfigure(either)


def ask_to_pair(reader, port):
    reader.evaluate("(port) => void (document.getElementById('port').value = port)", port)
    reader.press("#pairing button")
    return reader.wait_for(lambda: reader.text("#code"))


def test_one_approval_pairs_and_a_rotated_token_unpairs(unpaired, server):
    reader, settings = unpaired
    code = ask_to_pair(reader, server.port)
    reader.open_tab(f"{server.url}/pair#token={server.token}")
    assert reader.wait_for(lambda: reader.text(".code")) == code
    reader.press("#requests .primary")
    reader.wait_for_text("Approved", "#status")
    reader.switch_to(settings)
    reader.wait_for_text("Paired with the server", "#connection")
    stored = reader.evaluate("() => chrome.storage.local.get(null).then(JSON.stringify)")
    assert isinstance(stored, str) and server.token not in stored

    reader.open(page_source("column"))
    reader.analyze()
    assert reader.sentence_marks
    rotate_token()
    reader.open(page_source("column"))
    reader.analyze()
    assert "pair again" in reader.text()


def test_cancelling_or_leaving_the_settings_withdraws_the_request(unpaired, server):
    reader, _ = unpaired

    def waiting():
        return server.call("GET", "/v1/pairing/requests")["codes"]

    for leave in (lambda: reader.press("#cancel"), reader.close_tabs):
        reader.wait_for_text("Not paired", "#connection")
        code = ask_to_pair(reader, server.port)
        reader.wait_for(lambda code=code: code in waiting())
        leave()
        reader.wait_for(lambda code=code: code not in waiting())


def test_a_pairing_that_found_no_server_says_so_until_there_is_one(browser):
    settings, port = unconfigure(browser), free_port()
    settings.fill("#port", str(port))
    browser.press("#pairing button")
    browser.wait_for_text(f"serve --port {port}", "#connection")
    with ScriptedServer(port):
        browser.wait_for_text("Not paired", "#connection")
    assert settings.input_value("#port") == str(port)


def test_an_approval_that_this_browser_did_not_see_is_not_taken_on_trust(browser, server):
    """To the extension this is what a program looks like that holds the port and approves itself."""
    unconfigure(browser)
    server.call("PUT", f"/v1/pairing/requests/{ask_to_pair(browser, server.port)}")
    browser.wait_for_text("Did you approve it?", "#question")
    browser.press("#cancel")
    browser.wait_for_text("Not paired", "#connection")

    server.call("PUT", f"/v1/pairing/requests/{ask_to_pair(browser, server.port)}")
    browser.press("#yes")
    browser.wait_for_text("Paired with the server", "#connection")
    unconfigure(browser)


def test_a_refusal_is_reported_and_a_page_that_is_not_signed_in_shows_no_code(browser, server):
    settings = unconfigure(browser)
    code = ask_to_pair(browser, server.port)
    page = browser.open_tab(f"{server.url}/pair")
    expect(page.get_by_role("alert")).to_contain_text("needs the server’s token")
    expect(page.locator(".code")).to_have_count(0)
    browser.open_tab(f"{server.url}/pair#token={server.token}").get_by_role("button", name=f"Refuse {code}").click()
    expect(settings.locator("#connection")).to_contain_text("refused")
