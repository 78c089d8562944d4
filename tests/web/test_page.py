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
    expect(row).to_contain_text(re.compile(r"%.*(times that of|the same as) like people \(\d"))
    page.get_by_role("checkbox", name="J44.9").uncheck()
    expect(row).to_contain_text("→")
    expect(page.locator("#risk-notes")).to_contain_text("no causal claim")
    page.get_by_role("button", name="Restore all").click()
    expect(row).not_to_contain_text("→")


def test_each_patient_has_a_conversation_and_a_question_back_has_buttons(page):
    open_patient(page)
    ask(page, "risk of heart disease").get_by_role("button", name="coronary atherosclerosis").click()
    expect(page.locator(".answer").last).to_contain_text("coded again")
    page.get_by_label("Your question").fill("half a quest")
    open_patient(page, "synthetic-098")
    expect(page.locator(".answer")).to_have_count(0)
    expect(page.get_by_label("Your question")).to_have_value("")
    page.go_back()
    expect(page.locator(".answer")).to_have_count(2)
    expect(page.get_by_label("Your question")).to_have_value("half a quest")


def test_opening_a_patient_in_the_chat_leaves_each_their_own_answers(page):
    open_patient(page, "synthetic-002")
    ask(page, "risk of shock")
    open_patient(page)
    ask(page, "risk of pneumonia")
    ask(page, "open patient synthetic-002")
    expect(page.locator("#patient-name")).to_have_text("Patient synthetic-002")
    expect(page.locator(".question")).to_have_text(["risk of shock", "open patient synthetic-002"])
    expect(ask(page, "why?")).to_contain_text("Patient synthetic-002. I read this as: what raises the risk of shock")
    page.go_back()
    expect(page.locator(".question")).to_have_text(["risk of pneumonia"])
    expect(ask(page, "why?")).to_contain_text(
        "Patient synthetic-081. I read this as: what raises the risk of pneumonia"
    )


def test_the_chat_knows_the_selected_risk_which_has_an_address(page):
    open_patient(page)
    expect(page.locator("#risks h4").first).to_have_text("As a new onset")
    ask(page, "risk of pneumonia")
    page.locator("[data-target=shock]").click()
    expect(ask(page, "why?")).to_contain_text("what raises the risk of shock")
    page.reload()
    expect(page.locator("[data-target=shock]")).to_have_attribute("aria-pressed", "true")
    expect(ask(page, "what speaks against it?")).to_contain_text("what lowers the risk of shock")


def test_the_box_suggests_questions_and_diseases(page):
    open_patient(page)
    box, offers = page.get_by_label("Your question"), page.get_by_role("listbox").get_by_role("option")
    box.fill("how acc")
    expect(offers).to_have_text([re.compile("How accurate is the model for")])
    box.fill("does she have hypoth")
    expect(offers.first).to_have_text("does she have hypothyroidism")
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answer")).to_contain_text("E03.9")


def test_a_reload_on_a_typed_in_patient_says_that_they_are_gone(page):
    ask(page, "70 year old man with gout")
    expect(page.locator("#chat-title")).to_contain_text("as typed in")
    expect(ask(page, "risk of shock")).to_contain_text("The patient as typed in")
    page.reload()
    expect(page.locator("#patient-state")).to_contain_text("is not kept")
    expect(ask(page, "risk of shock")).to_contain_text("No patient is chosen")
    expect(page.locator("body")).not_to_contain_text("null")


def test_a_trace_has_an_address_wrong_verdicts_can_be_listed_and_a_filter_closes_it(page):
    page.get_by_role("link", name="Traces").click()
    page.locator("#filters [name=right]").select_option("false")
    rows = page.locator("#trace-list .item:enabled")
    expect(rows.first).to_contain_text("wrong")
    assert all(re.search("Yes · Outcome: not coded|No · Outcome: coded", row) for row in rows.all_text_contents())
    rows.first.click()
    case = page.locator("#trace > p.muted").inner_text()
    page.reload()
    expect(page.locator("#trace")).to_contain_text(case)
    expect(page.locator("#filters [name=right]")).to_have_value("false")
    page.locator("#filters [name=right]").select_option("true")
    expect(page.locator("#trace")).to_contain_text("Choose a trace")
    page.go_back()
    expect(page.locator("#trace")).to_contain_text(case)


def test_no_line_of_a_drawing_runs_behind_a_box(page):
    open_patient(page)
    crossed = page.evaluate("""async () => {
        const { drawing } = await import("./drawing.js");
        const node = (id) => ({ id, name: id, type: "disease" });
        const edge = () => ({ relation: "r" });
        const path = (id, ...ids) => ({ id, kind: "path", nodes: ids.map(node), edges: ids.slice(1).map(edge) });
        const paths = [path("P1", "a", "middle", "end"), path("P2", "b", "end"), path("P3", "c", "middle", "end")];
        document.querySelector("#evidence").replaceChildren(drawing(paths, [node("end")], () => {}, () => {}));
        while (!document.querySelector("#evidence path.edge")) await new Promise(requestAnimationFrame);
        const frame = document.querySelector(".graph").getBoundingClientRect();
        const boxes = [...document.querySelectorAll("#evidence .box")].map((box) => box.getBoundingClientRect());
        const isBehind = ({ x, y }) => boxes.some(({ left, right, top, bottom }) =>
            x + frame.left > left + 2 && x + frame.left < right - 2 && y + frame.top > top && y + frame.top < bottom);
        const points = (line) =>
            [...Array(100).keys()].map((at) => line.getPointAtLength(line.getTotalLength() * at / 99));
        return [...document.querySelectorAll("#evidence path.edge")].map((line) => points(line).some(isBehind));
    }""")
    assert crossed == [False] * 5


def test_on_a_phone_names_stay_whole_the_timeline_opens_on_the_latest_visit_and_the_chat_is_a_tap_away(page):
    page.set_viewport_size({"width": 300, "height": 640})
    open_patient(page, "synthetic-081")
    assert page.locator("#timeline").evaluate(
        "box => box.scrollLeft > 0 && box.scrollWidth - box.scrollLeft <= box.clientWidth + 1"
    )
    page.get_by_role("checkbox", name="J44.9").uncheck()
    expect(page.locator("[data-target=pneumonia]")).to_contain_text("→")
    broken = page.locator(".risk .name, .box > span").evaluate_all("""names => names.flatMap(({ firstChild: text }) =>
        [...text.data.matchAll(/\\w+/g)].filter(({ 0: word, index }) => {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            return range.getClientRects().length > 1;
        }).map(([word]) => word))""")
    assert broken == []
    expect(page.get_by_role("button", name="Go to the chat")).to_be_in_viewport()
    page.get_by_role("button", name="Go to the chat").click()
    expect(page.get_by_label("Your question")).to_be_in_viewport()


def test_with_no_risks_the_list_says_that_it_is_no_ranking(page):
    def without_numbers(route):
        found = route.fetch().json()
        route.fulfill(json=found | {"risks": [row | {"risk": None, "reference": None} for row in found["risks"]]})

    page.route("**/api/risks", without_numbers)
    open_patient(page, "synthetic-123", words="synthetic 123")
    expect(page.locator("#risks-title")).to_have_text("Diseases, from A to Z: not ranked")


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
        expect(count).to_have_text("120 of 120 traces")
    form.locator("[name=hinted]").select_option("true")
    expect(page.locator("#trace-list .item:enabled")).to_have_count(1)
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
    expect(page.locator("#trace-list .item:enabled")).to_have_count(1)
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
    page.get_by_role("button", name="Go to the chat").press("Enter")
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
