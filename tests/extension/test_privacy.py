"""What leaves the page, and what the page can reach."""

import json

from .base import page_source
from .driver import STORY_URL

PRIVATE_PARTS = """
<meta name="csrf-token" content="SECRET"><script>var session = "SECRET"</script><style>/* SECRET */</style>
<!-- SECRET --><div data-user="SECRET" onclick="'SECRET'"><a href="/account?key=SECRET">Account</a></div>
<form><input value="SECRET"><input type="hidden" value="SECRET"><input id="typed" type="password">
<textarea>SECRET</textarea><select><option>SECRET</option></select></form>
<div contenteditable><p>SECRET</p></div><div role="textbox">SECRET</div><div hidden>SECRET</div>
<div><template shadowrootmode="open"><p>In the shadow.</p><textarea>SECRET</textarea></template></div>
"""


def test_only_what_is_there_to_read_is_sent(browser, script):
    page = browser.open(page_source("column") + PRIVATE_PARTS, url=f"{STORY_URL}#SECRET")
    page.fill("#typed", "SECRET")
    browser.analyze()
    request = script.posts[0]
    assert "SECRET" not in json.dumps(request)
    assert "<p>In the shadow.</p>" in request["html"]
    assert request["url"] == STORY_URL


def test_the_page_gets_no_token_and_cannot_press_our_buttons(browser, script):
    page = browser.open(page_source("column"))
    browser.analyze()
    page.unroute("**/*")
    read = "(url) => fetch(url).then((response) => response.text(), () => 'refused')"
    assert page.evaluate(read, f"chrome-extension://{browser.extension_id}/config.json") == "refused"
    assert script.token not in browser.panel.evaluate("(panel) => panel.getRootNode().innerHTML")
    browser.panel.locator(".close").evaluate("(button) => button.click()")
    assert browser.panel.is_visible()


def test_permissions_are_few(browser):
    manifest = json.loads((browser.folder / "manifest.json").read_text())
    assert manifest["permissions"] == ["activeTab", "contextMenus", "scripting", "storage"]
    assert manifest["host_permissions"] == ["http://127.0.0.1/*"]
    assert not {"content_scripts", "externally_connectable"} & set(manifest)
    [exposed] = manifest["web_accessible_resources"]
    assert (exposed["resources"], exposed["use_dynamic_url"]) == (["src/perspectives/perspectives.html"], True)
