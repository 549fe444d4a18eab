"""The pages in real Chromium. Each test also requires an empty console and no requests."""

import json

import pytest
from pages import page_data

from slz_landing.core.config import Config
from slz_landing.report.flight_page import Account, write_flight_page
from slz_landing.report.journal import Journal

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- $style &amp;'
# WebDriver's codes.
LEFT, RIGHT, HOME, END, TAB, ENTER = "\ue012", "\ue014", "\ue011", "\ue010", "\ue004", "\ue007"


class Tab:
    def __init__(self, chromium):
        self.chromium, self.browser, self.opened = chromium, chromium.browser, set()

    def open(self, path, width=1400):
        self.chromium.set_screen(self.browser, width, 900)
        self.opened.add(path.as_uri())
        self.browser.get(path.as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def read(self, selector, name="textContent"):
        code = "return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])"
        return self.browser.execute_script(code, selector, name)

    def press(self, keys):
        self.browser.switch_to.active_element.send_keys(keys)

    @property
    def seconds(self):
        return self.read("#scrubber", "valueAsNumber")[0]

    def troubles(self):
        """Since the last call: console messages, and requests for anything but our pages."""
        events = (json.loads(e["message"])["message"] for e in self.browser.get_log("performance"))
        urls = {
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        }
        requests = [url for url in urls - self.opened if not url.startswith("data:")]
        return [entry["message"] for entry in self.browser.get_log("browser")], requests


@pytest.fixture
def tab(chromium):
    tab = Tab(chromium)
    chromium.browser.get("about:blank")
    tab.troubles()
    yield tab
    assert tab.troubles() == ([], [])


def test_a_page_that_loads_a_file_or_fails_would_be_noticed(tab, tmp_path):
    (tmp_path / "bad.html").write_text('<img src="gone.png"><script>nonsense()</script>')
    tab.open(tmp_path / "bad.html")
    messages, requests = tab.troubles()
    assert any("nonsense" in message for message in messages)
    assert requests == [(tmp_path / "gone.png").as_uri()]


def test_scrubbing_moves_the_pictures_the_map_the_plots_and_the_decision(tab, watched):
    flight, path = watched
    tab.open(path)
    assert tab.find("h1").text == "Landed safely"
    page, seen = page_data(path), []
    for phase in ("APPROACH", "FINAL"):
        decision = next(d for d in flight.decisions if d.phase.name == phase)
        tab.chromium.scrub(tab.browser, decision.seconds)
        assert tab.find("#reason").text.lower() == decision.reason.lower()
        assert decision.reason[1:] in tab.find("#decisions [aria-current]").text
        true_m = next(height for at_s, *_, height in flight.path if at_s >= decision.seconds)
        assert float(tab.read(".plot b")[0].removesuffix(" m")) == pytest.approx(true_m, abs=1)
        moment = next(m for m in page["moments"] if m["t"] == round(decision.seconds, 2))
        for panel in ("camera", "segmentation", "depth"):
            wanted = page["pictures"][moment["pictures"][panel]["number"]]
            assert tab.read(f"#{panel} img", "src") == [wanted]
        assert len(tab.read("#map .site")) == len(tab.read("#sites tr")) == len(moment["sites"])
        gap = tab.browser.execute_script(
            """const [a, b] = ["#vehicle", "#map .chosen"].map(
                (name) => document.querySelector(name).transform.baseVal[0].matrix);
            return Math.hypot(a.e - b.e, a.f - b.f)"""
        )
        seen.append((tab.read("#camera img", "src"), gap))
    assert seen[0][0] != seen[1][0]
    assert seen[0][1] > 30 > 5 > seen[1][1]
    assert tab.read("#panels img", "naturalWidth").count(0) == 0
    for middle in ("#scrubber", ".plot > svg"):
        tab.chromium.scrub(tab.browser, 0)
        tab.find(middle).click()
        assert tab.seconds == pytest.approx(flight.seconds / 2, abs=0.3)


def test_it_works_by_keyboard(tab, watched):
    page = page_data(watched[1])
    moments, decisions = ([thing["t"] for thing in page[key]] for key in ("moments", "decisions"))
    tab.open(watched[1])
    tab.press(4 * TAB)
    for keys, seconds in (
        (END, moments[-1]),
        (HOME, 0),
        (3 * RIGHT + LEFT, moments[2]),
        (HOME + "nnp", decisions[1]),
        (END + TAB + ENTER, 0),
    ):
        tab.press(keys)
        assert tab.seconds == seconds
    tab.find("#scrubber").send_keys(" ")
    assert tab.read("#play", "ariaLabel") == ["Pause"]
    tab.browser.execute_async_script("setTimeout(() => requestAnimationFrame(arguments[0]), 50)")
    tab.press(" ")
    assert (tab.read("#play", "ariaLabel"), tab.seconds > 0) == (["Play"], True)


@pytest.mark.parametrize("width", [320, 1000, 1400])
def test_every_part_has_room_and_nothing_scrolls_sideways(tab, watched, failed_campaign, width):
    tab.open(failed_campaign[0] / "pages/campaign.html", width)
    assert tab.read("html", "scrollWidth") == [width]
    tab.open(watched[1], width)
    assert tab.read("html", "scrollWidth") == [width]
    parts = "#map, .screen, #decisions, #sites, .plot > svg"
    assert min(tab.read(parts, "clientHeight") + tab.read(parts, "clientWidth")) > 60


def test_a_campaign_links_to_its_failure_which_was_flown_with_one_camera(tab, failed_campaign):
    folder, scene = failed_campaign
    tab.open(folder / "pages/campaign.html")
    assert tab.find("h1").text == "0 of 1 landings safe"
    assert tab.read("#summary tbody tr > *")[:4] == ["depth", "1", "0", "1"]
    assert (tab.read("#failures td")[-1], tab.read("img")) == (str(scene), [])
    tab.opened.update(page.as_uri() for page in folder.glob("pages/flight-*.html"))
    tab.find("#failures a").click()
    assert tab.find("h1").text == "Unsafe: landed, not on ground"
    assert tab.read(".screen p") == ["No colour camera"] * 2 + ["", "No colour camera"]
    assert [width > 0 for width in tab.read(".screen img", "naturalWidth")] == [0, 0, 1, 0]


def test_a_user_s_words_stay_words(tab, tmp_path):
    journal = Journal()
    journal.remark({"depth": HOSTILE}, "")
    journal.decide(0.0, "SURVEY", HOSTILE, None)
    journal.tick(0.0, None, 5.0)
    account = Account(f"{HOSTILE}\udcff", HOSTILE, facts={HOSTILE: HOSTILE}, faults={HOSTILE: 0})
    write_flight_page(tmp_path / "page.html", journal, Config(), account)
    tab.open(tmp_path / "page.html")
    assert tab.browser.title.startswith(HOSTILE)
    for selector in ("h1", "dt", "dd", "#reason", "#depth p", "#decisions li"):
        assert HOSTILE in tab.read(selector)[0]
    assert tab.read("[onerror]") == []


def test_a_flight_that_never_began_still_says_why(tab, tmp_path):
    write_flight_page(tmp_path / "page.html", Journal(), Config(), Account("", "No pose"))
    tab.open(tmp_path / "page.html")
    tab.press(f" {RIGHT}n")
    assert (tab.find("h1").text, tab.find("#phase").text) == ("No pose", "Not begun")
