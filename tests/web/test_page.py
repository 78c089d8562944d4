import re

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def open_patient(page, patient="synthetic-081", words=None):
    page.get_by_label("Find a patient").fill(words or patient)
    # An earlier search's one result may still be showing, so the item is known by its id.
    expect(page.locator("#patient-list .item span")).to_have_text([patient])
    expect(page.locator("#patient-count")).to_have_text("1 patient")
    page.locator("#patient-list .item").click()
    expect(page.locator("#patient-name")).to_have_text(f"Patient {patient}")
    expect(page.locator("#evidence .box").first).to_be_visible()


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".answer .loading")).to_have_count(0)
    return page.locator(".answer").last


def test_a_citation_lights_its_code_or_path_and_shows_its_source(page):
    expect(page.locator("#patient-state")).to_contain_text("Choose a patient")
    open_patient(page)
    answer = ask(page, "why is she at risk of pneumonia?")
    answer.locator("[data-cite=P1]").first.click()
    expect(page.locator("#evidence path.edge.lit")).to_have_count(1)
    expect(page.locator("#evidence .source")).to_contain_text("from MEPS 2017-2023")
    # The atlas's ends of that path are drawn as the patient's code and the target, not beside them.
    expect(page.locator("#evidence .box.node")).to_have_count(0)
    answer.locator("li", has_text="J44.9").locator("[data-cite^=C]").click()
    expect(page.locator("#timeline tr.lit")).to_contain_text("J44.9")
    expect(page.locator("#evidence .box.lit")).to_contain_text("J44.9")
    expect(page.locator("#evidence .source")).to_contain_text("visits 2, 4")


def test_a_toggled_code_moves_the_risk_until_it_is_restored(page):
    open_patient(page)
    row = page.locator("[data-target=pneumonia]")
    expect(row).to_contain_text(re.compile(r"%.*like people \d"))
    page.get_by_role("checkbox", name="J44.9").uncheck()
    expect(row).to_contain_text("→")
    expect(page.locator("#risk-notes")).to_contain_text("no causal claim")
    page.get_by_role("button", name="Restore all").click()
    expect(row).not_to_contain_text("→")


def test_each_patient_has_a_conversation_and_a_question_back_has_buttons(page):
    open_patient(page)
    ask(page, "risk of heart disease").get_by_role("button", name="coronary atherosclerosis").click()
    expect(page.locator(".answer").last).to_contain_text("coded again")
    open_patient(page, "synthetic-098")
    expect(page.locator(".answer")).to_have_count(0)
    ask(page, "open patient synthetic-115")
    expect(page.locator("#patient-name")).to_have_text("Patient synthetic-115")
    page.go_back()
    page.go_back()
    expect(page.locator(".answer")).to_have_count(2)


def test_markup_in_an_id_a_title_a_question_and_a_models_step_stays_text(page, markup):
    open_patient(page, "<i>a/b</i>", words="onerror")
    expect(page.locator("#timeline")).to_contain_text(markup)
    ask(page, "what is in the record?").locator(".cite").first.click()
    expect(page.locator("#evidence .source")).to_contain_text(markup)
    ask(page, markup)
    page.get_by_role("link", name="Traces").click()
    page.locator("#trace-list .item").first.click()
    expect(page.locator("#trace")).to_contain_text(markup)
    assert page.locator("main img, main b, main i").count() == 0
    assert page.evaluate("window.ran") is None


def test_traces_are_filtered(page):
    page.get_by_role("link", name="Traces").click()
    count, form = page.locator("#trace-count"), page.locator("#filters")
    expect(count).to_have_text("120 of 120 traces")
    page.locator("#trace-list").get_by_role("button", name="Show more").click()
    expect(page.locator("#trace-list .item")).to_have_count(100)
    for name, value, found in (("target", "pneumonia", 60), ("hinted", "true", 1), ("problem", "unknown-citation", 1)):
        form.locator(f"[name={name}]").select_option(value)
        expect(count).to_have_text(f"{found} of 120 traces")
        form.locator(f"[name={name}]").select_option("")
    form.locator("[name=hinted]").select_option("true")
    expect(page.locator("#trace-list .item")).to_have_count(1)
    page.locator("#trace-list .item").click()
    expect(page.locator("#trace")).to_contain_text("This is no prediction")
    form.locator("[name=problem]").select_option("any")
    form.locator("[name=kept]").select_option("true")
    expect(page.locator("#trace-list")).to_have_text("No trace passes these filters.")


def test_the_rows_of_an_earlier_filter_cannot_be_chosen_while_the_new_ones_load(page):
    page.get_by_role("link", name="Traces").click()
    expect(page.locator("#trace-list .item").first).to_be_enabled()
    page.route("**/api/traces?*", lambda route: None)
    page.locator("#filters [name=hinted]").select_option("true")
    expect(page.locator("#trace-list .item").first).to_be_disabled()


def test_a_trace_draws_each_effect_with_its_size_or_as_model_written(page):
    page.get_by_role("link", name="Traces").click()
    page.locator("#filters [name=patient]").fill("from-prior")
    expect(page.locator("#trace-list .item")).to_have_count(1)
    page.locator("#trace-list .item").click()
    expect(page.locator("#trace .facts")).to_contain_text("not calibrated")
    panel = page.locator("#trace-evidence")
    expect(panel.locator(".relation")).to_have_text([re.compile(r"P1 HR [\d.]+ \([\d.]+ to "), "P2 model-written"])
    expect(panel.locator("path.written")).to_have_count(1)
    page.locator("#trace [data-cite=P1]").click()
    expect(panel.locator(".box.lit")).to_contain_text(["I48.0", "I48.91", "Heart failure"])
    expect(panel.locator(".source")).to_contain_text(re.compile("95% interval.*among adults.*Olmsted.*adjusted for"))
    expect(panel.locator(".source")).not_to_contain_text("mined from")


def test_it_works_by_keyboard_in_a_narrow_window(page):
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.locator("#patient-list .item").first).to_be_visible()
    page.get_by_label("Find a patient").focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#patient-name")).to_have_text("Patient synthetic-001")
    expect(page.locator("#evidence .box").first).to_be_visible()
    page.get_by_role("button", name="Skip to the chat").press("Enter")
    expect(page.get_by_label("Your question")).to_be_focused()
    ask(page, "top risks").locator(".cite").first.press("Enter")
    expect(page.locator("#evidence .source")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_empty_states_and_a_server_that_does_not_answer(page):
    page.get_by_label("Find a patient").fill("no such thing")
    expect(page.locator("#patient-list")).to_have_text("No patient matches.")
    open_patient(page)
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.locator("#messages")).to_contain_text("Type a question first")
    page.route("**/api/**", lambda route: route.abort())
    expect(ask(page, "risk of shock")).to_contain_text("The server does not answer")
    page.unroute("**/api/**")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".answer").last).to_contain_text("The risk that shock is coded")
    page.evaluate("location.hash = 'patients/nobody'")
    expect(page.locator("#patient-state")).to_contain_text('no patient "nobody"')
