import pytest

from chatbinder.markup.direction import is_rtl


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("مرحبا بالعالم", True),
        ("1. שלום עולם", True),
        ("Python هي لغة برمجة سهلة", True),
        ("انظر https://example.org/a/long/path/of/words", True),
        ("שלום is how one says hello in Hebrew", False),
        ("The word سلام means peace", False),
        ("风筝 123", False),
        ("", False),
    ],
)
def test_direction_follows_most_of_the_words(text, expected):
    assert is_rtl(text) is expected
