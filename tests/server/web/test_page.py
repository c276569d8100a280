import signal

import pytest
from playwright.sync_api import expect, sync_playwright

from editors.scene import program
from foretype_models.languages.java.experts.registry import EXPERTS
from foretype_models.predictor import Predictor
from support.client import PATIENCE
from support.service import Service, SocketClient

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=program("chromium"), args=flags)


def test_the_page_shows_the_service_and_tries_completions(browser, service, join, new_project):
    root = new_project(MARKUP, "zqParcels")
    (root / "Box.java").write_text("class Box { java.util.List<script> zqItems; }")
    editor = join(root)
    command = editor.items("int f(int retryLimit) { return retr¦ }")[0]["command"]
    editor.request("workspace/executeCommand", **command)

    page, requests, faults = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: faults.append(message.text))  # breaches of the policy land here
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(service.greeting.split()[-1])
    expect(page.locator(".root")).to_have_text(str(root))
    expect(page.locator(".project")).to_contain_text("1 editor · 2 files · 0 tokens learned")
    expect(page.locator(".state")).to_have_text("paused")
    expect(page.locator("#rates li").first).to_contain_text("{} of {}".format(*service.taken("list")))
    expect(page.locator("#chart .hue-0 circle").last).to_be_attached()
    median = service.status()["latency"]["list"]["median"]
    assert float(page.locator("#latency td").first.inner_text().split()[0]) == pytest.approx(median, abs=0.5)
    expect(page.locator(".word").first).to_have_text("println")

    page.fill("#code", "/* 😀 */ class A { Object f(Box box) { return box.zqI")
    expect(page.locator("#silence")).to_have_text("No known word fits.")
    page.select_option("#project", str(root))
    expect(page.locator(".name")).to_have_text(["zqItems List<script>"])
    page.click("summary")
    shares = dict(it.rsplit(" ", 1) for it in page.locator("details li").all_inner_texts())
    chance = float(page.inner_text(".chance").rstrip("%"))
    assert sum(float(it.rstrip("%")) for it in shares.values()) == pytest.approx(chance, abs=0.4)
    assert shares["structure"] != "0.0%"
    expect(page.locator(".detail").first).to_contain_text("JDK: ")
    page.fill("#code", f"// {MARKUP}")
    expect(page.locator("#silence")).to_contain_text("in a comment")

    assert page.url == f"http://127.0.0.1:{service.port}/"
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    expect(page.locator(".root")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("img, body script").count() == 0
    assert all(it.startswith((page.url, "file:")) and service.token not in it for it in requests)
    assert faults == []
    page.close()


def test_without_the_token_it_shows_only_how_to_get_it(browser, service):
    page = browser.new_page()
    page.goto(f"http://127.0.0.1:{service.port}/")
    expect(page.locator("#problem")).to_contain_text("needs the service's token")
    expect(page.locator("main")).to_be_hidden()
    page.close()


@pytest.fixture
def open_page(browser):
    page = browser.new_page()

    def open_of(service):
        page.goto(service.greeting.split()[-1])
        expect(page.locator(".word").first).to_have_text("println")
        return page

    yield open_of
    page.close()


def test_the_list_follows_the_project_and_shows_long_names_whole(open_page, service, join, new_project):
    root, name = new_project("shop", "zqOld"), "zq" + "Parcels" * 7
    editor, page = join(root), open_page(service)
    page.select_option("#project", str(root))
    page.fill("#code", "class A { int f(Store store) { return store.zq")
    expect(page.locator(".word").first).to_have_text("zqOld")
    (root / "Store.java").write_text(f"class Store {{ int {name}() {{ return 1; }} }}")
    editor.notify(
        "workspace/didChangeWatchedFiles", changes=[{"uri": (root / "Store.java").as_uri(), "type": 2}]
    )
    expect(page.locator(".word").first).to_have_text(name)
    assert page.locator(".name").first.evaluate("it => it.scrollWidth <= it.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_every_expert_has_its_own_colour_and_says_what_it_is(open_page, service):
    def colours(selector, part=None):
        script = "(nodes, part) => nodes.map(it => getComputedStyle(it, part).backgroundColor)"
        return page.locator(selector).evaluate_all(script, part)

    page, experts = open_page(service), Predictor().mixer.layout.experts
    expect(page.locator("#experts li")).to_have_text([f"{it.name} {it.description}" for it in experts])
    legend = colours("#experts li", "::before")
    assert len(set(legend) - {"rgba(0, 0, 0, 0)"}) == len(experts)
    assert colours("#items > li:first-child .bar span") == legend
    assert all(it.description for it in EXPERTS)  # also those that the shipped mixer does not consult


def test_javadoc_has_a_list(open_page, service):
    page = open_page(service)
    page.fill("#code", "class A { /** @par */ void f(int size) {} }")
    page.evaluate("document.querySelector('#code').setSelectionRange(18, 18)")
    expect(page.locator(".word")).to_have_text(["param"])
    expect(page.locator("#silence")).to_contain_text("In Javadoc")


def test_the_project_and_an_opened_word_outlast_a_reconnection(open_page, service, join, new_project):
    root = new_project("shop", "zqOld")
    editor, page = join(root), open_page(service)
    page.select_option("#project", str(root))
    page.fill("#code", "class A { int f(Store store) { return store.zq")
    page.click("summary:has-text('zqOld')")
    editor.close()
    expect(page.locator("#editors")).to_have_text("0 editors connected")
    expect(page.locator("#silence")).to_contain_text("No editor has that project open")
    join(root)
    expect(page.locator("details[open] .word")).to_have_text("zqOld")
    expect(page.locator("#project")).to_have_value(str(root))


def test_the_list_follows_a_click_inside_a_selection(open_page, service):
    page = open_page(service)
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")  # stops the periodic refresh
    page.fill("#code", "class A { /* " + "remark " * 40)
    expect(page.locator("#silence")).to_contain_text("in a comment")
    page.press("#code", "Control+a")
    expect(page.locator("#silence")).not_to_contain_text("in a comment")
    page.click("#code", position={"x": 200, "y": 16})
    expect(page.locator("#silence")).to_contain_text("in a comment")


def test_the_advice_suits_an_editor_without_a_folder(open_page, service, join):
    page = open_page(service)
    expect(page.locator("#projects")).to_contain_text("restart that server")
    join()
    expect(page.locator("#projects")).to_contain_text("Open a folder")


def test_another_fragment_leaves_the_token_alone(open_page, service, join):
    page = open_page(service)
    address = page.url
    page.goto(f"{address}#latency")
    expect(page).to_have_url(address)
    join()
    expect(page.locator("#editors")).to_have_text("1 editor connected")


def test_nothing_old_is_shown_while_the_service_is_suspended_or_stopped(open_page, tmp_path):
    def expect_nothing():
        expect(page.locator("#problem")).to_contain_text("does not answer")
        for part in ("#problem", "#code"):
            expect(page.locator(part)).to_be_visible()
        for part in ("#editors", "#projects", "#latency", "#chart", ".word"):
            expect(page.locator(part)).to_be_hidden()

    with Service(tmp_path) as service, SocketClient(service) as editor:
        editor.initialize()
        page = open_page(service)
        service.process.send_signal(signal.SIGSTOP)
        try:
            expect_nothing()
        finally:
            service.process.send_signal(signal.SIGCONT)
        expect(page.locator("#editors")).to_have_text("1 editor connected")
        expect(page.locator(".word").first).to_have_text("println")
        expect(page.locator("#projects")).to_be_visible()
    expect_nothing()
