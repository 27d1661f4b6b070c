#!/bin/sh
# Makes sure that the tests have a Chromium and a Firefox. The argument is the Python that has Playwright.
set -eu

has_chromium() { command -v chromium >/dev/null || command -v chromium-browser >/dev/null; }
has_firefox() { command -v firefox-esr >/dev/null || command -v firefox >/dev/null; }

missing=
has_chromium || missing="chromium"
has_firefox || missing="$missing firefox-esr"

# Only Debian's: Ubuntu's packages are snaps, which cannot read the tests' temporary folders.
if [ -n "$missing" ] && grep -qsx 'ID=debian' /etc/os-release; then
    as_root=$([ "$(id -u)" = 0 ] || echo "sudo -n")
    # shellcheck disable=SC2086
    { $as_root apt-get update -qq &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing fonts-liberation; } ||
        echo "apt could not install:$missing" >&2
fi

has_chromium || "$1" -m playwright install chromium --no-shell
has_firefox || echo "Install Firefox 146 or later and put it on PATH. Its tests fail until then." >&2
