#!/bin/sh
# Makes sure that the tests have a Chromium. The argument is the Python that has Playwright.
set -eu

if command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then
    exit 0
fi

# Only Debian's: Ubuntu's package is a snap, which cannot read the tests' temporary folders.
if grep -qsx 'ID=debian' /etc/os-release; then
    as_root=$([ "$(id -u)" = 0 ] || echo "sudo -n")
    if $as_root apt-get update -qq &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-liberation; then
        exit 0
    fi
fi

"$1" -m playwright install chromium --no-shell
