"""The console in real Chromium."""

import json
import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.deployment import Deployment, until
from tests.people import Person

KEY = "a-key-for-the-console"
HTML = '<img src=x onerror="document.title=1"><b>I keep bees</b>'

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the path")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("console"), bootstrap_key=KEY) as deployment:
        deployment.work()
        deployment.serve()
        yield deployment


@pytest.fixture(scope="module")
def browser(service):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, service):
    """Signed in. A script's error, or a request to any other host, fails the test."""
    faults = []
    with browser.new_context(base_url=service.url) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: service.url in request.url or faults.append(request.url))
        page.goto("/ui")
        page.get_by_label("API key").fill(KEY)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="classify")).to_be_visible()
        yield page
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def visit(page, user):
    page.goto(f"/ui#/users/{quote(user.id, safe='')}")


def test_a_wrong_key_is_said_to_be_wrong(page):
    press(page, "Forget key")
    page.get_by_label("API key").fill("wrong")
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_have_text("That key is unknown or revoked.")


def test_the_pipeline_is_live_and_a_dead_letter_can_be_retried_and_dropped(page, service, user):
    expect(page.locator(".stage .state")).to_have_text(["1 worker"] * 6)
    service.redis.xadd("memstream:turns", user.turn("x", role="wizard"))
    expect(page.get_by_role("cell", name="role")).to_be_visible()
    [first] = service.client.list_dead_letters().results
    press(page, "Retry")
    until(lambda: [one for one in service.client.list_dead_letters().results if one.id != first.id])
    page.reload()
    press(page, "Drop")
    expect(page.get_by_text("No dead letters")).to_be_visible()


def test_a_memory_opens_by_keyboard_to_its_words_and_what_it_replaced(page, user):
    user.says("나는 서울에 살아.", occurred_at="2026-03-01")
    user.says("지난주에 부산으로 이사했어.")
    page.get_by_role("link", name="Users").click()
    page.get_by_label("Find a user").fill(user.id)
    page.get_by_role("link", name=user.id).click()
    page.locator("summary").press("Enter")
    expect(page.locator("blockquote[lang=ko]")).to_have_text("지난주에 부산으로 이사했어.")
    expect(page.locator(".timeline")).to_contain_text("Replaced 나는 서울에 살아.")
    page.get_by_label("Status").select_option("superseded")
    page.locator("summary", has_text="서울").click()
    press(page, "Restore")
    expect(page.locator(".profile")).to_contain_text("서울")


def test_a_memory_is_searched_edited_pinned_and_deleted(page, user):
    user.says("I keep bees.", "I play the oboe.")
    visit(page, user)
    page.get_by_label("Search memories").fill("insects")
    expect(page.get_by_label("Status")).to_be_disabled()
    expect(page.locator("summary").first).to_contain_text("bees")
    page.locator("summary").first.click()
    press(page, "Edit")
    page.get_by_label("What the memory says").fill("I keep wasps.")
    press(page, "Save")
    press(page, "Pin")
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    assert [one.text for one in user.memories() if one.pinned] == ["I keep wasps."]
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.locator("summary")).to_have_count(1)
    assert user.texts() == ["I play the oboe."]


def test_html_in_a_memory_or_an_id_shows_as_text(page, service):
    user = Person(service, "<i>a/b</i>")
    service.client.remember(user.id, HTML, confidence=0)
    visit(page, user)
    page.locator("summary").click()
    expect(page.locator("blockquote")).to_have_text(HTML)
    expect(page.locator("main :is(img, b, i)")).to_have_count(0)
    page.goto("/ui#/review")
    expect(page.locator(".rows")).to_contain_text(HTML)
    expect(page.locator("main :is(img, b, i)")).to_have_count(0)


def test_a_user_is_exported_and_erased(page, user):
    user.says("I keep bees.")
    visit(page, user)
    with page.expect_download() as download:
        press(page, "Export")
    assert json.loads(download.value.path().read_text().splitlines()[0])["user_id"] == user.id
    press(page, "Erase")
    page.keyboard.press("Escape")
    assert user.texts() == ["I keep bees."]
    press(page, "Erase")
    press(page, "Erase for good")
    expect(page.get_by_role("heading", name="Users")).to_be_visible()
    assert user.texts() == []


def test_the_playground_says_why_a_turn_was_kept_or_skipped_and_shows_the_exact_context(page, user):
    page.goto("/ui#/playground")
    page.get_by_label("User", exact=True).fill(user.id)
    for said, told in (("ok thanks", "reads as small talk"), ("I am allergic to peanuts.", "new memory")):
        page.get_by_label("Turn").fill(said)
        press(page, "Publish")
        expect(page.get_by_text(told)).to_be_visible()
        expect(page.locator(".steps .waiting")).to_have_count(0)
    page.get_by_label("Query").fill("peanuts")
    press(page, "Ask")
    expect(page.get_by_text("words 0.").first).to_be_visible()
    assert page.locator("pre").text_content() == user.context("peanuts").text


def test_a_review_retypes_a_memory_and_sets_the_accuracy(page, user):
    user.client.remember_fact(user.id, "The boiler broke.", confidence=0)
    page.goto("/ui#/review")
    page.locator("li", has_text="boiler").get_by_role("button", name="Episodic").click()
    expect(page.locator(".totals dd")).to_have_text(["1", "0%"])
    assert user.memories()[0].type == "episodic"


def test_every_view_fits_a_phone_and_the_theme_can_be_switched(page, user):
    user.says("I keep bees and " + "very" * 30 + " large hives.")
    page.set_viewport_size({"width": 360, "height": 700})
    for view in ("", "users", f"users/{user.id}", "playground", "review"):
        page.goto(f"/ui#/{view}")
        page.wait_for_timeout(300)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, view
    colour = "() => getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    press(page, "Switch between light and dark")
    assert page.evaluate(colour) != light


def test_an_api_that_does_not_answer_is_said_not_to(page):
    page.route("**/v1/**", lambda route: route.abort())
    page.goto("/ui#/users")
    expect(page.get_by_role("alert")).to_contain_text("The api does not answer")
