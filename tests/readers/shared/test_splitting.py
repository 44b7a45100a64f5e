import pytest

from chatbinder.readers.shared.splitting import split_at_tags


@pytest.mark.parametrize(
    ("text", "bodies"),
    [
        ("~~~\n<doc>no</doc>\n<doc>no</doc>\n~~~\n<doc>yes</doc>", ["yes"]),
        ("````\n```\n<doc>no</doc>\n````\n<doc>yes</doc>", ["yes"]),
        ("> ```\n> <doc>no</doc>\n> <doc>no</doc>\n\n<doc>yes</doc>", ["yes"]),
        ("Type ``` first. <doc>yes</doc> `<doc>`", ["yes"]),
        ("<doc>```\nopen</doc>\n<doc>yes</doc>", ["```\nopen", "yes"]),
    ],
)
def test_a_tag_inside_any_fence_is_prose(text, bodies):
    assert [stretch.text for stretch in split_at_tags(text, "doc") if stretch.tag] == bodies
