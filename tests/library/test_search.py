"""What a search finds and in which order, with the index and without."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark.recall import recall
from chatbinder.library.search import Assumption, Searcher
from chatbinder.library.search.document import BREAK, document_of
from chatbinder.library.search.request import Term
from chatbinder.library.search.sieve import Sieve
from chatbinder.library.search.words import SpelledOut, words
from chatbinder.model import Attachment, Message, Source, Text, Thinking, ToolCall
from tests.support.samples import SAMPLES, needs_samples
from tests.support.searching import Chats, found, indexed


@pytest.fixture(params=[indexed, Searcher], ids=["indexed", "unindexed"])
def searching(request):
    return request.param


def marked(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("query", "text", "mark"),
    [
        ("Crank-Nicolson", "the Crank–Nicolson method", "Crank–Nicolson"),
        ("narwhal?", "A narwhal.", "narwhal"),
        ('"well known"', "a well-known fact", "well-known"),
        ('"two spaces"', "with two  \n spaces", "two  \n spaces"),
        (
            '"the guide says"',
            "[the guide](https://a.test/x_(y)) says",
            "the guide](https://a.test/x_(y)) says",
        ),
        ('"very big dog"', "a *very* __big__ dog", "very* __big__ dog"),
        ("unbelievable", "**un**believable", "un**believable"),
        ("unbelievable", "un*believ*able", "un*believ*able"),
        ("height", "width*height", "height"),
        ("wombat_id", r"the wombat\_id column", r"wombat\_id"),
        ("AT&T", "call AT&amp;T now", "AT&amp;T"),
        ("cafe", "a caf&eacute; here", "caf&eacute;"),
        ("don't", "I don’t", "don’t"),
        ("strasse", "Die Straße", "Straße"),
        ("cooperate", "co\u00adoperate", "co\u00adoperate"),
        ("c++", "In C++, not C", "C++"),
        ("narw", "two narwhals", "narwhals"),
        ("na", "two narwhals", "narwhals"),
        ("=>", "a => b", "=>"),
        ("✅", "done✅", "✅"),
        ("天气", "北京的天气很好", "天气"),
        ("python编程", "学习 Python 编程。", "Python 编程"),
        ("がっこう", "か\u3099っこうへ行く", "か\u3099っこう"),
        ("ガス", "都市ｶﾞｽ", "ｶﾞｽ"),
        ("อากาศ", "วันนี้อากาศดี", "อากาศ"),
        ("학교", "학교에서", "학교"),
        ("ISTANBUL ışık ", "İstanbul'da", None),
        ("isik istanbul ", "IŞIK İstanbul'da", "IŞIK İstanbul"),
        ("مكتبه ", "ذهبت إلى المَكْتَبَة اليوم", "المَكْتَبَة"),
        ("2024", "عام ٢٠٢٤", "٢٠٢٤"),
    ],
)
def test_what_is_on_screen_is_found_and_marked(searching, query, text, mark):
    hits = searching(Chats(it=text, other="C, or something else")).search(query)
    full = [marked(text, hit.marker.spans(text)) for hit in hits if not hit.near]
    assert full == ([[mark]] if mark else [])


@pytest.mark.parametrize(
    ("query", "text", "assumed"),
    [
        ("miete", "Die Kaltmiete", ("inside", "miete")),
        ("sql", "Use PostgreSQL", ("inside", "sql")),
        ("pyhton", "Use Python", ("typo", "pyhton", "python")),
        ("pyhto", "Use Python", ("typo", "pyhto", "python")),
        ("optimise", "optimize it", ("ending", "optimise")),
        ("running", "we run", ("ending", "running")),
        ("studies", "a study", ("ending", "studies")),
        ("kitap ", "kitabımızdan", ("ending", "kitap")),
        ("книгами", "книга", ("ending", "книгами")),
        ("wellknown", "well-known", ("typo", "wellknown", "well known")),
        ("red oak floor", "an oak floor", ("missing", "red")),
        ("北京天气", "北京的天气", ("apart", "北 京 天 气")),
        ("北京明天天气", "北京今天天气", ("missing", "明 天")),
        ("quokka", "[it](https://a.test/quokka)", ("aside", "quokka")),
    ],
)
def test_a_near_match_says_what_was_assumed(searching, query, text, assumed):
    chats = Chats(it=text, other="Something else")
    (hit,) = searching(chats).search(query)
    assert (hit.summary.key, hit.near, hit.assumed) == ("it", True, (Assumption(*assumed),))
    assert hit.marker.passage(chats.load("it")).message_id == "a"


@pytest.mark.parametrize(
    "where",
    [
        {"parts": [Thinking("a quokka")]},
        {"parts": [ToolCall("python", "quokka = 1")]},
        {"parts": [Attachment("a.txt", text="a quokka")]},
        {"sources": [Source("https://a.test", "The Quokka")]},
    ],
)
def test_hits_in_reasoning_tools_attachments_and_sources_are_near(searching, where):
    chats = Chats(said="a quokka")
    chats.put("aside", "Done", **where)
    searcher = searching(chats)
    assert found(searcher, "quokka") == "said ~aside"
    assert searcher.search("quokka")[1].marker.passage(chats.load("aside")).aside


def test_the_phrase_comes_first_then_titles_then_closeness(searching):
    chats = Chats(lacking="oak", far=f"oak {'word ' * 90} floor", close="floor of oak", typo="oak flor")
    chats.put("titled", "Yes", title="Floor or oak")
    chats.put("phrase", "an oak floor")
    for text in ("oak floor", "oak floor "):
        assert found(searching(chats), text).startswith("phrase titled close far ~")
    assert found(searching(chats), "oak flo").split()[:2] == ["typo", "phrase"]


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ("tea -milk", "b"),
        ('tea -"with milk"', "b"),
        ("tea -mil", "a b"),
        ("-tea", "c"),
        ("milk OR cocoa", "a c"),
        ("title:cocoa", "c"),
        ("title:tea", ""),
        ("from:me tea", "b"),
        ("tea from:ai", "a"),
        ("tag:work", "a"),
        ('tag:"to do" tea', "b"),
        ("-tag:WORK", "b c"),
        *((unfinished, "a b") for unfinished in ("tea OR", "tea -", 'tea "', "tea title:", "tea from:m")),
        ('"tea hot"', ""),
    ],
)
def test_operators(searching, query, keys):
    chats = Chats()
    chats.put("a", "tea with milk", tags=("Work",))
    chats.put("b", "hot", prompt="tea", tags=("to do",))
    chats.put("c", "Yes", title="Cocoa")
    assert " ".join(sorted(found(searching(chats), query).split())) == keys


@pytest.mark.parametrize(
    ("query", "text"), [("form ", "for"), ("intrest ", "int"), ("cart ", "car"), ("4711 ", "4712")]
)
def test_words_that_only_look_alike_are_no_forms_of_each_other(query, text):
    hits = indexed(Chats(it=text, other=query)).search(query)
    assert {assumption.kind for hit in hits for assumption in hit.assumed} <= {"typo"}


def test_one_word_may_be_missing_or_any_fillers(searching):
    chats = Chats(fillers="loan interest", one="how is the interest on it", two="how is the weather on it")
    assert sorted(found(searching(chats), "how is the interest on loan ").split()) == ["~fillers", "~one"]


def test_only_those_asked_about_are_searched(searching):
    chats = Chats(a="tea", b="tea", c="teas")
    hits = searching(chats).search("tea ", [chats.summaries["b"]])
    assert [hit.summary.key for hit in hits] == ["b"]


def test_a_result_opens_where_the_words_lie_closest_on_any_branch():
    chats = Chats(it="Because a dog. " + "It is a floor of a house. " * 300 + "Scratched.")
    text = "A word. " * 4000 + "He kept it **because of** a scratched floor, a pity. " + "More. " * 90
    chats.load("it").messages["old"] = Message("old", "assistant", [Text(text)], "q")
    (hit,) = indexed(chats).search("because of a scratched floor")
    passage = hit.marker.passage(chats.load("it"))
    assert passage.message_id == "old"
    assert marked(text, passage.spans) == ["because of** a scratched floor"]
    assert hit.marker.spans(text) == passage.spans
    assert marked(passage.snippet, passage.snippet_spans) == ["because of a scratched floor"]
    assert passage.snippet_spans[0][0] < 26
    assert len(passage.snippet) < 190


_BITS = [
    *"\"-*^:(){}+,\\'%_ \n\0¶\ud800#&;`",
    "OR",
    "NEAR",
    "AND",
    "NOT",
    "title:",
    "from:me ",
    "tag:",
    " tea",
    "te",
]
_BITS += ["green ", "天", "气", "الكتاب", "&amp;", "](/a)", "c++", "\u3099", "™", "ﷺ", "\u0301"]
_ANY_TEXT = st.lists(st.sampled_from(_BITS) | st.text(max_size=3), max_size=10).map("".join)
_CHATS = Chats(a="green tea, or not", b="天气 كتاب c++", c="tea near teapots")
_INDEXED = indexed(_CHATS)
_UNINDEXED = Searcher(Chats(a="green tea, or not", b="天气 كتاب c++", c="tea near teapots"))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(_ANY_TEXT)
def test_no_query_is_an_error_and_the_index_changes_no_answer(text):
    assert sorted(found(_INDEXED, text).split()) == sorted(found(_UNINDEXED, text).split())
    # An error in the query would have passed for damage, and set the index aside.
    assert not list(_INDEXED.index())
    for hit in _INDEXED.search(text):
        hit.marker.passage(_CHATS.load(hit.summary.key))


_IN_A_WORD = [
    *"aB5*`~_ é\u00ad\u200dİßﬁ½٢ｶﾞЁ한\u1112\u1161",
    "**",
    "~~",
    "<b>",
    "<SUB>",
    "&eacute;",
    "&#65;",
    "&eacuteñ;",
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_BITS + _IN_A_WORD * 2) | st.text(max_size=2), max_size=8).map("".join))
def test_the_sieve_passes_a_conversation_for_each_of_its_words(text):
    chats = Chats(it=text.encode(errors="replace").decode())
    for word in b"".join(document_of("", chats.load("it"))).decode().replace(BREAK, "").split():
        assert Sieve([[Term((word,))]]).passes(chats.stored("it")), word


def test_before_the_index_the_full_matches_come_without_reading_the_rest():
    chats = Chats(plain="a narwhal", accented="a Närwhal", slip="a narwal", other="a café")
    loaded = []
    chats.load = lambda key: loaded.append(key) or chats.conversations[key]
    steps = filter(None, Searcher(chats).steps("narwhal", list(chats.summaries.values())))
    assert {one.key for one in next(steps).ranked()} == set(loaded) == {"plain", "accented"}
    assert [one.key for one in next(steps).ranked()] == ["slip"]


@pytest.mark.parametrize("every", [2, 50])
def test_few_or_many_equal_matches_keep_the_order_of_the_list(every):
    chats = Chats(**{f"n{at}": "coffee" if at % every else "tea" for at in range(2400)})
    searcher = Searcher(chats)
    searcher.search("tea")
    among = sorted(chats.summaries.values(), key=lambda summary: summary.key[::-1])
    found = [hit.summary for hit in searcher.search("-coffee", among)]
    assert found == [summary for summary in among if int(summary.key[1:]) % every == 0]


def test_a_slow_search_gives_the_matches_so_far_and_outlasts_the_indexing(monkeypatch):
    monkeypatch.setattr("chatbinder.library.search.searcher._NEWS_SECONDS", -1)
    monkeypatch.setattr("chatbinder.library.search.upkeep._SCANNED_AT_ONCE", 0)
    chats = Chats(a="tea", b="tea", c="tea", d="teas")
    searcher = Searcher(chats)
    steps = filter(None, searcher.steps("tea ", list(chats.summaries.values())))
    some = next(steps)
    list(searcher.index())
    *_, full, near = steps
    assert [(one.stage, one.count) for one in (some, full, near)] == [("some", 1), ("full", 3), ("near", 1)]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(_ANY_TEXT)
def test_marks_see_the_words_that_the_index_sees(text):
    assert SpelledOut(text).row.split() == words(text).decode().split()


@needs_samples
def test_half_remembered_passages_are_found():
    assert min(recall([SAMPLES]).values()) > 90


def test_a_sentence_with_one_wrong_word_comes_before_chats_that_merely_hold_its_words(searching):
    scattered = " and then much else. ".join(["The tide", "turns", "in a", "narrow", "bay"])
    searcher = searching(Chats(meant="Soon the tide turns in a shallow bay.", long=scattered))
    assert found(searcher, "the tide turns in a narrow bay") == "~meant ~long"
    assert found(searcher, "tide turns narrow bay") == "long ~meant"
