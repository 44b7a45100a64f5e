import pytest

from chatbinder.intake.dates import looks_printed, read_printed

# Each is 16:05:09 UTC on 8 September 2026.
SPELLINGS = [
    "Sep 8, 2026, 6:05:09\u202fPM CEST",
    "September 8, 2026 at 12:05:09 PM EDT",
    "Sep 8, 2026, 11:05:09 PM GMT+07:00",
    "Sep 9, 2026, 12:05:09 AM GMT+8",
    "Sep 8, 2026, 9:35:09 PM GMT+5:30",
    "Sep 8, 2026, 1:05:09 PM GMT-03:00",
    "8 Sept 2026, 17:05:09 CET",
    "8. 9. 2026 18:05:09 SELČ",
    "08.09.2026, 18:05:09 MESZ",
    "2026. 9. 9. 오전 1:05:09 KST",
    "2026. 9. 8. 오후 4:05:09 UTC",
    "2026年9月9日 01:05:09 JST",
    "2026年9月8日 下午4:05:09 UTC",
    "2026/09/09 1:05:09 JST",
    "8 sept. 2026, 18:05:09 UTC+2",
    "mar. 8 sept. 2026, 13:05:09 UTC−3",
    "8 de septiembre de 2026, 18:05:09 CEST",
    "8 sep 2026, 11:05:09 a.\u00a0m. COT",
    "8 sep 2026, 1:05:09 p. m. ART",
    "8 de set. de 2026, 13:05:09 BRT",
    "8 Eyl 2026 19:05:09 GMT+03:00",
    "8 сент. 2026\u202fг., 19:05:09 MSK",
    "8 Σεπ 2026, 7:05:09 μ.μ. EEST",
    "8 wrz 2026, 18:05:09 CEST",
    "2026. szept. 8. 18:05:09 CEST",
    "8 Sep 2026, 23.05.09 WIB",
    "8.9.2026 klo 19.05.09 EEST",
    "23:05:09 ICT 8 thg 9, 2026",
    "8 ก.ย. 2569 23:05:09 ICT",
    "8 בספט׳ 2026, 19:05:09 IDT",
    "٨ سبتمبر ٢٠٢٦، ٧:٠٥:٠٩ م GMT+3",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_date_is_read_in_its_own_language(text):
    date = read_printed(text)
    assert looks_printed(text)
    assert date.offset is not None
    assert date.moment().timestamp() == 1788883509


@pytest.mark.parametrize("text", ["", "soon", "12:30", "room 12, floor 3", "1/2/3/4 10:00", "9" * 500])
def test_other_text_is_not_a_date(text):
    assert read_printed(text) is None
    assert not looks_printed(text)


def test_day_and_month_are_not_guessed():
    date = read_printed("03/04/2026 8:12")
    assert date.moment() is None
    assert (date.moment("day").month, date.moment("month").month) == (4, 3)
