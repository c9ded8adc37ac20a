import pytest


@pytest.fixture
def view(browser, tmp_path):
    """Opens a figure or a report in Chromium, and fails on any request, console message or script error."""
    noise, contexts = [], []

    def open_page(output, phone=False, screen=(1280, 720)):
        output.save(path := tmp_path / f"{len(contexts)}.html")
        width, height = (375, 667) if phone else screen
        contexts.append(
            browser.new_context(viewport={"width": width, "height": height}, has_touch=phone, is_mobile=phone)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("request", lambda sent: sent.url.startswith(("data:", path.as_uri())) or noise.append(sent.url))
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(str(error)))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert noise == []
