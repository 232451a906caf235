import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalicelib.domain import limits
from chalicelib.domain.checks.answers import check_answer
from chalicelib.domain.errors import Invalid
from tests.checks.items import accepted, form, item, refused

TYPED = ["text", "longtext", "url", "select", "multiselect", "color_list", "boolean", "secret"]


@pytest.mark.parametrize("kind", [*TYPED, "structured", "file"])
@pytest.mark.parametrize("nothing", [None, "", " \n\u200b\xa0", [], {}])
def test_an_empty_answer_is_refused(kind, nothing):
    assert list(refused(item(kind, options=["a"]), nothing)) == ["value"]


def test_false_is_an_answer_but_a_word_or_number_is_not():
    assert accepted(item("boolean"), False) is False
    assert refused(item("boolean"), "false") == refused(item("boolean"), 0)


def test_pasted_text_loses_what_cannot_be_seen():
    pasted = "\ufeff \u202aKava\u0301rna\u202c\r\nU\xa0Ča\xadpa\u200b\x00\r\n"
    assert accepted(item("text"), pasted) == "Kavárna U Čapa"
    assert accepted(item("longtext"), pasted) == "Kavárna\nU\xa0Čapa"


@pytest.mark.parametrize("one", ["c\u030c", "🇨🇿", "👩🏽\u200d🍳", "❤\ufe0f", "कि", "1\ufe0f\u20e3"])
def test_length_is_counted_as_people_count(one):
    three = item("text", min_chars=3, max_chars=3)
    assert accepted(three, one * 3)
    assert refused(three, one * 2) == {"value": "Please write at least 3 characters."}
    assert refused(three, one * 4) == {"value": "Please write at most 3 characters."}


def test_an_answer_that_cannot_be_stored_is_refused():
    assert "too long" in refused(item("longtext"), "ž" * (limits.ANSWER_BYTES // 2))["value"]
    assert "cannot be saved" in refused(item("text"), "half \ud83d")["value"]


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"\d{8}", " 12345678\n", "123456789"),
        ("yes|no", "no", "yesno"),
        ("^GTM-", "GTM-AB12", "xGTM-"),
        (r"\.cz$", "pekarna.cz", "pekarna.czx"),
        (r"(?i)cz\d+", "CZ12", "CZ١٢"),
        (r"[\p{L} ]{1,100}", "Růžena Nová", "R2D2"),
        (r"\d+\$", "5$", "about 5$"),
    ],
)
def test_a_pattern_covers_the_whole_answer_unless_it_has_an_anchor(pattern, good, bad):
    assert accepted(item("text", pattern=pattern), good) == good.strip()
    assert "expected way" in refused(item("text", pattern=pattern), bad)["value"]


def test_an_item_ignores_rules_meant_for_other_types():
    assert accepted(item("select", options=["a"], pattern="b", min_chars=5), "a") == "a"


@pytest.mark.parametrize("secret", [" dva  klíče<&> ", "a\r\nb\nc\n", "e\u0301\u200b\x00"])
def test_a_secret_keeps_exactly_its_characters(secret):
    assert accepted(item("secret"), secret) == secret


def test_a_refused_secret_is_not_echoed():
    reason = refused(item("secret", pattern="sk_.+", min_chars=20), "hunter2")["value"]
    assert "at least 20" in reason
    assert "expected way" in reason
    assert "hunter2" not in reason
    assert refused(item("secret"), "x" * (limits.SECRET_BYTES + 1))


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (" www.pekarna.example/menu ", "https://www.pekarna.example/menu"),
        ("HTTP://Pekarna.Example/Menu?a=B#c", "http://pekarna.example/Menu?a=B#c"),
        ("pekárna.example/ceník", "https://pekárna.example/ceník"),
        ("pekarna.example:8443", "https://pekarna.example:8443"),
        ("https//pekarna.example", "https://pekarna.example"),
        ("https:/pekarna.example.", "https://pekarna.example"),
        ("<https://social.example/@eva>", "https://social.example/@eva"),
        ("httpbin.example", "https://httpbin.example"),
        ("http://192.0.2.1/", "http://192.0.2.1/"),
    ],
)
def test_a_web_address_is_completed(typed, kept):
    assert accepted(item("url"), typed) == kept


@pytest.mark.parametrize(
    "typed",
    [
        *("nemám web", "nemám", "javascript:void(0)", "javascript://a.example/%0aalert(1)"),
        *("eva@example.com", "https://eva:heslo@example.com", "ftp://example.com", "1.5"),
        *("a.example/x and b.example", "https://", "a..example", "a.example:99999", "C:\\a.txt"),
    ],
)
def test_what_is_no_web_address_is_kindly_refused(typed):
    assert "such as www.example.com" in refused(item("url"), typed)["value"]


def test_colours_become_six_digit_codes():
    typed = ["1a7f5c", "#0F8", " # ffffff ", "rgb(26, 127, 92)", "#1a7f5cff"]
    kept = ["#1A7F5C", "#00FF88", "#FFFFFF", "#1A7F5C", "#1A7F5C"]
    assert accepted(item("color_list"), typed) == kept


def test_every_wrong_colour_is_named_along_with_the_count():
    typed = ["12345", "#000", "rgb(300,0,0)", 7]
    reasons = refused(item("color_list", max_count=3), typed)
    assert list(reasons) == ["value.0", "value.2", "value.3", "value"]


def test_option_values_stay_strings():
    sizes = item("select", options=["1", "2"])
    assert accepted(sizes, "1") == "1"
    assert refused(sizes, 1) == refused(sizes, ["1"]) == refused(sizes, "3")


def test_a_repeated_choice_counts_once():
    two = item("multiselect", options=["a", "b", "c"], min_count=2, max_count=2)
    assert accepted(two, ["b", "a", "b"]) == ["b", "a"]
    assert "at least 2" in refused(two, ["a", "a"])["value"]


AWKWARD = st.text("ae1 0,.-:/#F\r\n\t\xa0\u200b\u200d\u0301\u0323\u2000’<") | st.text()
ANY_JSON = st.recursive(
    AWKWARD | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("nut"), inner),
    max_leaves=5,
)
ITEMS = [
    *(item(kind, options=["a", "e"]) for kind in [*TYPED, "structured"]),
    form(n={"type": "number"}, u={"format": "uri"}, t={"format": "time"}),
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(ANY_JSON | AWKWARD.map("a.example/{}".format))
def test_any_value_is_refused_or_kept_in_a_form_that_stays_put(value):
    for definition in ITEMS:
        try:
            answer = check_answer(definition, value, "cs")
        except Invalid:
            continue
        assert check_answer(definition, answer, "de") == answer
