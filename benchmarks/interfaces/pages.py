"""How long the console's pages take to be drawn, in Chromium."""

from playwright.sync_api import Browser

from benchmarks.interfaces.lists import Subjects
from benchmarks.interfaces.routes import failure
from benchmarks.sites import Client, Site
from iconoid.services.sessions import sign_in_link

# Seconds from the start of navigation until the page is drawn, with the pictures that are on the screen.
_TIME = """async () => {
    const until = async (done) => { do await new Promise(requestAnimationFrame); while (!done()); };
    const waiting = (image) => image.getBoundingClientRect().top < innerHeight;
    await until(() => document.querySelector("main[aria-busy=false]"));
    await until(() => ![...document.querySelectorAll("img.pending")].some(waiting));
    return performance.now() / 1000;
}"""


def time_pages(browser: Browser, site: Site, server: Client) -> dict[str, float | str]:
    """Each is loaded anew, with the console's own start, as after a reload."""
    url, subjects, seconds = str(server.base_url).rstrip("/"), Subjects(server), {}
    plain = "landmarks", "landmarks?q=hall&sort=name", "map", "try", "photos", "builds", "jobs", "keys", "collections"
    paths = {path: path for path in (*plain, "review/names", "review/duplicates", "review/overlays")}
    paths |= {f"{resource}/ID": f"{resource}/{subjects.ids[resource]}" for resource in ("landmarks", "builds")}
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.goto(sign_in_link(site.open(), url))
        page.wait_for_selector("main[aria-busy=false]")
        for name, path in paths.items():
            page.goto("about:blank")
            page.goto(f"{url}/#/{path}", wait_until="commit")
            seconds[name] = page.evaluate(_TIME)
            if page.get_by_role("button", name="Try again").count():
                seconds[name] = failure(page.inner_text("main"))
    return seconds
