"""The page as a lawyer uses it, in Chromium."""

import re
from urllib.parse import parse_qs, urlencode, urlsplit

from playwright.sync_api import expect

import sensemill
from tests.topics import HOSTILE, PER_TOPIC

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
RAILWAY = {"MUSTER001", "MUSTER002", "MUSTER006"}
VIEWS = (
    "/",
    "/?q=Bahn+Bank&sense=Eisenbahn&court=OLG",
    "/ruling?id=MUSTER001",
    "/similar?id=MUSTER001",
    "/map?id=MUSTER001",
    "/words",
    "/word?word=Bahn",
    "/release",
    "/nowhere",
)


def listed(page):
    links = page.locator(".hits h2 a").evaluate_all("links => links.map(link => link.href)")
    return {link.rpartition(":")[2].partition("&")[0] for link in links}


def parameters(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def test_picking_the_railway_hides_the_careers_and_one_click_shows_them(visit, site):
    page = visit(site, "/")
    page.keyboard.type("Bahn Zulassung Regelung")
    railway = page.locator(".choice", has_text="Eisenbahn").first
    expect(railway.locator(".count")).to_have_text("3")
    expect(railway.locator("small")).to_contain_text("Schiene")
    assert parameters(page) == {}

    railway.click()
    expect(page.locator(".note")).to_contain_text("blendet")
    assert listed(page) == RAILWAY
    hidden = int(re.search(r"\d+", page.locator(".note").inner_text())[0])
    expect(page.get_by_role("status")).to_contain_text(f"blendet {hidden} Treffer aus")

    page.get_by_role("link", name="Ausgeblendete anzeigen").click()
    expect(page.locator(".hits > li")).to_have_count(hidden)
    assert listed(page) >= {"MUSTER003", "MUSTER004"}
    assert not listed(page) & RAILWAY


def test_the_keyboard_is_enough(visit, site):
    page = visit(site, "/")
    page.keyboard.type("Bahn")
    expect(page.locator(".choice")).to_have_count(3)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    expect(page.locator("#summary")).to_have_text("3 Treffer")
    expect(page.locator(".choice input").first).to_be_focused()
    page.keyboard.press("/")
    expect(page.locator("#q")).to_be_focused()
    expect(page.locator("#q")).to_have_value("Bahn")
    for key in ["ArrowDown"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("article h1")).to_contain_text("Bahn")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Zum Inhalt springen")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator(".contents a").first).to_be_focused()


def test_the_granularity_merges_senses_and_keeps_the_choice(visit, site):
    page = visit(site, "/?q=Bahn&sense=Laufbahn")
    page.get_by_role("slider").press("Home")
    expect(page.locator(".choice")).to_have_count(1)
    expect(page.locator(".choice")).to_contain_text("Mit 2 verwandten Bedeutungen")
    expect(page.locator("#summary")).to_have_text("6 Treffer")
    expect(page.get_by_role("checkbox")).to_be_checked()
    expect(page.get_by_role("slider")).to_be_focused()
    assert parameters(page)["granularity"] == "0"


def test_every_state_has_an_address(visit, site):
    page = visit(site, "/?q=Bahn")
    page.locator(".choice", has_text="Eisenbahn").first.click()
    expect(page.locator("#summary")).to_have_text("3 Treffer")
    page.get_by_label("Gericht").select_option("OLG Musterstadt")
    expect(page.locator("#summary")).to_have_text("2 Treffer")
    page.get_by_label("Entschieden ab dem").press_sequentially("01012020")
    expect(page.locator("#summary")).to_have_text("1 Treffer")

    other = visit(site, page.url)
    assert listed(other) == listed(page) == {"MUSTER006"}
    expect(other.get_by_role("checkbox").first).to_be_checked()
    expect(other.get_by_label("Entschieden ab dem")).to_have_value("2020-01-01")
    other.get_by_role("link", name="Filter zurücksetzen").click()
    expect(other.locator("#summary")).to_have_text("3 Treffer")

    page.go_back()
    expect(page.locator("#summary")).to_have_text("2 Treffer")
    expect(page.get_by_label("Entschieden ab dem")).to_have_value("")


def test_the_language_follows_the_browser_until_it_is_chosen(visit, site):
    page = visit(site, "/", locale="en-GB")
    page.get_by_role("searchbox").fill("§242 BGB Bahn")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#summary")).to_contain_text("hit")
    page.get_by_role("link", name="de", exact=True).click()
    expect(page.locator("#summary")).to_contain_text("Treffer")
    expect(page.get_by_role("searchbox")).to_have_value("§242 BGB Bahn")
    page.locator(".hits h2 a").first.click()
    expect(page.get_by_role("heading", name="Ähnliche Entscheidungen")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "de")


def test_the_search_works_without_scripts(visit, site):
    page = visit(site, "/?q=Bahn", java_script_enabled=False)
    page.get_by_role("checkbox").first.check()
    page.get_by_role("button").click()
    expect(page.locator("#summary")).to_have_text("3 Treffer")


def test_a_ruling_leads_to_senses_statutes_and_other_rulings(visit, site):
    page = visit(site, "/ruling?id=3+U+41/18")
    expect(page.locator("article h2")).to_have_text(["Normen", "Leitsatz", "Tenor", "Tatbestand", "Gründe"])
    expect(page.locator(".margin")).to_have_text(list("123456"))
    expect(page.locator("#similar li")).to_have_count(5)
    expect(page.locator("#cited-by li")).to_have_count(3)

    page.locator("#cited-by").get_by_role("link", name="3 U 9/23").click()
    page.locator(".passage:target").get_by_role("link", name="3 U 41/18").click()
    jaw = page.get_by_role("link", name="Kiefer", exact=True)
    expect(jaw).to_have_attribute("data-sense", re.compile(r"Kiefer \(Anatomie\) · \d+ %"))
    jaw.click()
    expect(page.locator(".sense:target h2")).to_have_text("Kiefer (Anatomie)")
    page.locator(".sense:target").get_by_role("link", name="3 U 41/18").click()
    page.get_by_role("link", name="§ 278 BGB").click()
    expect(page.locator(".hits mark").first).to_contain_text("§ 278 BGB")


def test_every_view_fits_a_phone_and_names_its_controls(visit, site):
    page = visit(site, "/", **PHONE)
    unnamed = """controls => controls.filter(
        one => !(one.ariaLabel || one.labels?.[0]?.textContent || one.textContent).trim()).length"""
    for view in VIEWS:
        page.goto(view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view
        assert page.locator("a, button, select, input:not([type=hidden])").evaluate_all(unnamed) == 0, view
        assert page.locator("h1").count() == 1, view


def test_hostile_text_stays_text_even_without_the_security_policy(visit, topics_site):
    page = visit(topics_site, "/", bypass_csp=True)
    page.get_by_role("searchbox").fill(f"Unfug {HOSTILE}")
    page.keyboard.press("Enter")
    expect(page.locator(".hits h2 a").first).to_have_text(HOSTILE)
    assert page.locator("main img, main script").count() == 0
    ruling = urlsplit(page.locator(".hits h2 a").first.get_attribute("href")).query
    everywhere = urlencode(dict.fromkeys(("q", "court", "law", "sense", "lang", "word"), HOSTILE))
    for view in (
        f"/?{everywhere}",
        f"/?{urlencode({'section': HOSTILE})}",
        f"/ruling?{ruling}",
        f"/similar?{ruling}",
        "/similar?id=rent1&offset=0&section=facts",
        f"/word?{everywhere}",
        f"/ruling?{urlencode({'id': HOSTILE})}",
    ):
        page.goto(view)
        assert HOSTILE in page.locator("main").text_content(), view
        assert page.locator("main :is(img, script, [href='/x'])").count() == 0, view
        assert page.evaluate("window.ran") is None, view


def test_the_map_shows_clusters_and_opens_rulings(visit, topics_site):
    page = visit(topics_site, "/map?id=tax3#cluster-2")
    expect(page.locator("#cluster-2")).to_have_attribute("open", "")
    expect(page.locator(".plot .plot-container")).to_have_count(4)
    dots = page.locator("#clusters .trace")
    expect(dots.nth(0)).to_have_css("opacity", "0.15")
    page.locator("#cluster-1 summary").press("Enter")
    expect(dots.nth(0)).to_have_css("opacity", "1")
    expect(page.locator("#cluster-1 li:visible")).to_have_count(PER_TOPIC)
    assert page.url.endswith("#cluster-1")

    dots.last.locator(".point").click(force=True)
    expect(page.locator("article")).to_contain_text("§ 15 UStG")


def test_the_map_file_opens_offline_and_keeps_text_as_text(visit, topics_store, tmp_path):
    store = sensemill.open(topics_store)
    hostile = next(id_ for id_ in store.table("rulings")["ruling_id"].to_pylist() if "<img" in id_)
    (tmp_path / "map.html").write_text(store.map(hostile).html("de"), encoding="utf-8")
    page = visit(None, (tmp_path / "map.html").as_uri(), offline=True)
    expect(page.locator(".plot .plot-container")).to_have_count(4)
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    expect(page.locator(".clusters")).to_contain_text("§ 242 StGB")

    page.locator("#clusters .trace").last.locator(".point").hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(HOSTILE)
    assert page.locator("main :is(img, a[href], svg a)").count() == 0
    assert page.evaluate("window.ran") is None
    buttons = page.locator(".modebar-btn").evaluate_all("all => all.map(one => one.dataset.title)")
    assert buttons
    assert not [title for title in buttons if re.search("share|cloud", title, re.IGNORECASE)]
