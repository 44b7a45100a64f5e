"""The gallery of files, and the filter for projects and memories."""

from playwright.sync_api import expect

from tests.support.account import PROJECT, chatgpt_zip, claude_zip
from tests.support.browser import download
from tests.support.chatgpt import png
from tests.support.page import afresh, choose, counted, give, listed, markdown, members


def test_projects_and_memories_are_listed_and_exported_only_under_their_filter(shared_page, site):
    page = afresh(shared_page, site, {"claude.zip": claude_zip()})
    counted(page, "2 conversations")
    assert "Leeks" not in markdown(page)
    page.click("#toggle-filters")
    page.check("#filters [name=private]")
    listed(page, "Allotment", "Memories")
    assert "Leeks go north." in markdown(page)


def test_a_part_opens_by_itself_and_gives_way_to_conversations(shared_page, site):
    page = afresh(shared_page, site)
    give(page, {"project.json": PROJECT})
    listed(page, "Allotment")
    counted(page, "0 conversations.*")
    give(page, {"chatgpt.zip": chatgpt_zip()})
    counted(page, "2 conversations")
    listed(page, "Kite knots", "Greeting")


def test_the_gallery_draws_what_is_in_view_and_downloads_one_file_or_all(shared_page, site):
    more = {f"file-p{number}-p.png": png(colour=(number, 0, 0)) for number in range(200)}
    page = afresh(shared_page, site, {"claude.zip": claude_zip(), "chatgpt.zip": chatgpt_zip(more)})
    choose(page, "#library-menu", "Files")
    expect(page.locator("#gallery-count")).to_have_text("1 to 120 of 203 files")
    expect(page.locator("#gallery canvas").nth(8)).to_be_visible()
    assert page.locator("#gallery li:last-child canvas").count() == 0
    page.fill("#gallery input", "product")
    expect(page.locator("#gallery code")).to_have_text("let rows = 2;")
    assert download(page, "#gallery li > button") == ("ProductTable.jsx", b"let rows = 2;\n")
    files = members(download(page, "#save-files")[1])
    assert (len(files), files["In no message/heron.png"]) == (204, png(colour=(0, 90, 0)))
    expect(page.locator("#notice-export")).to_contain_text("203 files saved")
