import json

import pytest

from chatbinder.transcript import Redactor

# Built from pieces, so that scanners for leaked secrets do not take these inventions for real ones.
SECRET = "q7Lm2Xv9Rt4Bn8Kd3Wp6Zs1H"

FOUND = [
    ("EMAIL", "mira.holt+flat@post.example.org"),
    ("EMAIL", r"mira\_holt@example.org"),
    ("EMAIL", "mira%40example.org"),
    ("EMAIL", "şule@örnek.example"),
    ("EMAIL", "mira&#64;example.org"),
    ("EMAIL", "mira＠example.xn--p1ai"),
    ("PHONE", "+44 20 7946 0958"),
    ("PHONE", "+ 44 20 7946 0958"),
    ("PHONE", "+1-415-555-0132x12"),
    ("PHONE", "(415) 555 - 0132"),
    ("PHONE", "415&nbsp;555\u20090132"),
    ("PHONE", "415\u200e-555\\-0132"),
    ("PHONE", "０９０-１２３４-５６７８"),
    ("PHONE", "٠٥٥٥١٢٣٤٥٦٧"),
    ("PHONE", "(11) 91234-5678"),
    ("PHONE", "8 (912) 345-67-89"),
    ("PHONE", "+1 (415) 555-0132"),
    ("PHONE", "(415) 555-0132"),
    ("PHONE", "415.555.0132"),
    ("PHONE", "4155550132"),
    ("PHONE", "+1234567890"),
    ("PHONE", "555-0132"),
    ("PHONE", "+49 (0)30 23125 123"),
    ("PHONE", "030 / 23125123"),
    ("PHONE", "01 99 00 12 34"),
    ("PHONE", "01.99.00.12.34"),
    ("PHONE", "0532 000 12 34"),
    ("PHONE", "07700 900123"),
    ("PHONE", "612 34 56 78"),
    ("CARD", "4111 1111 1111 1111"),
    ("CARD", "5555-5555-5555-4444"),
    ("CARD", "378282246310005"),
    ("CARD", "4111%201111%201111%201111"),
    ("CARD", "4111\u20111111 - 1111  1111"),
    ("IBAN", "DE89\u202f3704\u202f0044\u202f0532\u202f0130\u202f00"),
    ("IP", "192.168.001.010"),
    ("IP", r"203\.0\.113\.7"),
    ("KEY", f"ya29.{SECRET}{SECRET}"),
    ("KEY", f"-----BEGIN {'PRIVATE'} KEY-----\nProc-Type: 4\n\n{SECRET}\n-----END PRIVATE KEY-----"),
    ("IBAN", "DE89 3704 0044 0532 0130 00"),
    ("IBAN", "gb82west12345698765432"),
    ("IP", "203.0.113.7"),
    ("IP", "2001:db8::8a2e:370:7334"),
    ("KEY", f"sk-proj-{SECRET}"),
    ("KEY", f"ghp_{SECRET}"),
    ("KEY", "AKIA" + SECRET[:16].upper()),
    ("KEY", f"eyJ{SECRET}.{SECRET}.{SECRET}"),
    ("KEY", f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{SECRET}\n-----END RSA PRIVATE KEY-----"),
]

SPARED = [
    "2026-03-14 09:26:53",
    "01.02.2026 14:30",
    "pi is 3.14159265358979 or 0.12345678901",
    "between 500-1000 metres, for $1,299,000",
    "4111 1111 1111 1112",
    "version 10.0.19045.1, 999.1.1.1",
    "a[::2], std::vector, 12:30:45",
    "1750000000 and 1750000000123",
    "6711e0aa-4155-8001-5550-415555013200",
    "@decorator and user@localhost",
    "sk-learn-compatible-estimators",
    "pk_customer_orders_2024_idx, sk_model_RandomForestClassifier",
    "token = get_access_token_from_v2_endpoint()",
    "2147483647, 4294967296, 9999999999, $2500000001, 500 000 000",
    "0101 1010 1100 or 0,0123456781",
    "250-1250 mg, 256-1024, +1.23456789",
    "2 3 5 7 11 13 17 19 23 29 at 20240315093003",
    "logo@2x.png",
    "10.1145/3292500.3330701",
    "127.0.0.1, 0.0.0.0, 255.255.255.0",
    "version 1.0.0.0, v1.2.3.4, Section 3.2.1.4",
    "x[100::2], abc::def",
]


@pytest.mark.parametrize(("kind", "value"), FOUND)
@pytest.mark.parametrize("around", ["Use {} today.", "`{}`", "请用{}吧", "[x](https://example.org/?v={})"])
def test_a_value_becomes_a_placeholder_and_its_neighbours_stay(kind, value, around):
    assert Redactor().text(around.format(value)) == around.format(f"‹{kind}-1›")


@pytest.mark.parametrize(("kind", "value"), [case for case in FOUND if "\\" not in case[1]])
def test_a_value_is_found_in_the_json_of_a_tool_call(kind, value):
    assert Redactor().text(json.dumps(f"To:\n{value}\n")) == f'"To:\\n‹{kind}-1›\\n"'


@pytest.mark.parametrize(
    "around",
    [
        "**API key:** `{}`",
        "my api key is {}.",
        r"{{\"api_key\": \"{}\"}}",
        "https://example.org/?key={}&q=1",
        "postgres://mira:{}@localhost/flats",
        "https://hooks.slack.com/services/{}",
    ],
)
def test_a_key_of_no_known_shape_is_found_by_what_leads_to_it(around):
    assert Redactor().text(around.format(SECRET)) == around.format("‹KEY-1›")


@pytest.mark.parametrize("text", SPARED)
def test_lookalikes_are_spared(text):
    assert Redactor().text(text) == text


def test_one_value_keeps_its_placeholder_in_any_spelling():
    redactor = Redactor()
    text = "A@example.org, b@example.org, a@EXAMPLE.org; +1 415 555 0132 or (415) 555-0132"
    assert redactor.text(text) == "‹EMAIL-1›, ‹EMAIL-2›, ‹EMAIL-1›; ‹PHONE-1› or ‹PHONE-1›"
    assert redactor.found["‹EMAIL-2›"] == "b@example.org"


def test_a_card_is_found_though_its_expiry_date_follows():
    assert Redactor().text("4111 1111 1111 1111 12 29") == "‹CARD-1› 12 29"


def test_an_invisible_character_cannot_hide_a_value():
    assert Redactor().text("mira@exam\x00ple.o\u200brg") == "‹EMAIL-1›"


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("Mira Holt", "MIRA  HOLT, mira_holt.pdf, Mira%20Holt", "‹WORD-1›, ‹WORD-1›.pdf, ‹WORD-1›"),
        ("Ann", "Ann is planning; ann's", "‹WORD-1› is planning; ‹WORD-1›'s"),
        ("Zoë", "Zoe\u0308 /Zo%C3%AB", "‹WORD-1› /‹WORD-1›"),
        ("José", r"Jose, jos\u00e9", "‹WORD-1›, ‹WORD-1›"),
        ("Sule Isik", "Şule Işık", "‹WORD-1›"),
        ("Anne-Marie O'Neil", "Anne Marie&nbsp;O’Neil", "‹WORD-1›"),
        ("Nora", r"C:\nora, hi\nNora, NoraCorp", r"C:\‹WORD-1›, hi\n‹WORD-1›, ‹WORD-1›Corp"),
        ("Straße", "STRASSE", "‹WORD-1›"),
        ("田中", "私は田中です", "私は‹WORD-1›です"),
        ("email", "email a@example.org", "‹WORD-1› ‹EMAIL-1›"),
        ("a.b (c)", "a.b (c) axb c", "‹WORD-1› axb c"),
    ],
)
def test_the_word_list(word, text, expected):
    assert Redactor([word, " "]).text(text) == expected


@pytest.mark.parametrize(
    "entries",
    [
        ["\ufeffMira Holt", "Zoë\r"],
        ["\u202aMira Holt\u202c", "• Zoë"],
        ['"Mira Holt",', "- Zoë"],
        ["1. Mira Holt\n2) “Zoë”\n"],
        ["Mira Holt;Zoë;"],
        ["Mira Holt\tZoë"],
    ],
)
def test_a_list_is_read_as_people_paste_it(entries):
    assert Redactor(entries).text("Ask Mira Holt or Zoë.") == "Ask ‹WORD-1› or ‹WORD-2›."
