"""Redactors that share what they found."""

from chatbinder.options import Options
from chatbinder.transcript import Redactor, transcribe
from chatbinder.transcript.finding import Finder
from tests.support.chatgpt import chat
from tests.support.exporting import library_of


def test_a_text_is_searched_once_and_gives_the_same_each_time(monkeypatch):
    secret = "q7Lm2Xv9" + "Rt4Bn8Kd"
    library = library_of([chat(f"Is {secret} right, mira@example.org?", f'password = "{secret}"')])
    conversation, scans = library.load(library.find()[0].key), {}

    def redacted():
        return transcribe(conversation, Options(redact=True), redactor=Redactor(scans=scans))

    first = redacted()
    assert first.turns[0].parts[0].text == "Is ‹KEY-1› right, ‹EMAIL-1›?"
    monkeypatch.delattr(Finder, "findings")
    assert redacted() == first
