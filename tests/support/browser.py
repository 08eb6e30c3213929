"""Real Chromium, driven by Playwright."""

import json
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright, expect

from tests.support.programs import lacking

PATIENCE_MS = 20_000
PHONE = {"viewport": {"width": 360, "height": 667}, "has_touch": True, "is_mobile": True}
LAN_NAME = "games.test"
"""Leads to loopback, but is not a secure context, as a machine on a LAN is not."""

_UNWANTED = (
    # Chromium's own interface, which takes two thirds of the CPU that a new page costs.
    *("InitialWebUI", "WebUIReloadButton", "SpareRendererForSitePerProcess"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    # This list replaces Playwright's, so it repeats what matters of that.
    *("HttpsUpgrades", "MediaRouter", "OptimizationHints", "PaintHolding", "Translate"),
)
_AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


@asynccontextmanager
async def chromium():
    """Gives `await open_page(url, **context_options)`. Each page is another person's browser.

    An uncaught exception or a breach of the content security policy in any page fails the test.
    """
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        lacking("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    faults = []

    async def open_page(url=None, **context_options):
        context = await browser.new_context(**context_options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(f"{fault.error} {fault.error.stack}"))
        context.on(
            "console",
            lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        )
        page = await context.new_page()
        if url:
            await page.goto(url)
        return page

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=path,
            args=[
                "--disable-gpu",
                "--disable-software-rasterizer",
                f"--disable-features={','.join(_UNWANTED)}",
                "--no-proxy-server",
                f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND,"
                " EXCLUDE 127.0.0.1, EXCLUDE localhost",
            ],
        )
        try:
            yield open_page
        finally:
            await browser.close()
    assert not faults, "\n".join(faults)


async def hold_tokens(page, site, room, **tokens):
    """Open a room as whoever holds these: `token`, `host` or both."""
    await page.goto(f"{site}/replay")
    await page.evaluate(
        "async ([id, tokens]) => (await import('./static/kit/storage.js')).hold(id, tokens)",
        [room, tokens],
    )
    await page.goto(f"{site}/r/{room}")


async def assert_accessible(page):
    """axe-core finds nothing serious, and nothing is wider than the screen."""
    if not _AXE.exists():
        lacking("axe-core is not installed: run `npm ci`")
    await page.evaluate(_AXE.read_text(encoding="utf-8"))
    found = await page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
    serious = {
        violation["id"]: [node["html"] for node in violation["nodes"]]
        for violation in found["violations"]
        if violation["impact"] in ("serious", "critical")
    }
    assert not serious, json.dumps(serious, indent=1)
    assert (
        await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    )
