import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalicelib.domain.checks.filenames import SafeNames, clean_filename


@pytest.mark.parametrize("name", ["Ceník – léto (1).pdf", 'a+b #2 "nový".png', ".htaccess", "50%"])
def test_a_file_keeps_the_name_that_the_client_gave_it(name):
    assert clean_filename(name) == name


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("C:\\fakepath\\logo.png", "logo.png"),
        ("../../logo.png", "logo.png"),
        ("ceni\u0301k.pdf", "ceník.pdf"),
        ("a\r\nb\0\u202egnp.exe", "abgnp.exe"),
        ("..", "file"),
        ("ž" * 500 + ".jpeg", "ž" * 117 + ".jpeg"),
    ],
)
def test_a_name_loses_its_path_its_controls_and_its_excess(sent, kept):
    assert clean_filename(sent) == kept


def test_names_in_one_folder_differ_on_a_case_blind_disk():
    names = SafeNames()
    sent = ["image.jpg", "image.jpg", "Image.JPG", "image (2).jpg", "a.tar.gz", "a.tar.gz"]
    assert [names.take(name) for name in sent] == [
        *("image.jpg", "image (2).jpg", "Image (3).JPG", "image (2) (2).jpg"),
        *("a.tar.gz", "a (2).tar.gz"),
    ]


@pytest.mark.parametrize(
    ("sent", "safe"),
    [('a:b "c"?.png', "a_b _c__.png"), ("NUL.txt", "_NUL.txt"), ("a. .", "a"), (".env", "_.env")],
)
def test_a_name_is_made_safe_for_windows_and_never_hidden(sent, safe):
    assert SafeNames().take(sent) == safe


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("aA./\\ :\0\u200bßé\u0301") | st.text()))
def test_any_names_become_distinct_plain_ones(sent):
    names = SafeNames()
    taken = [names.take(name) for name in sent]
    assert len({name.casefold() for name in taken}) == len(sent)
    for name in taken:
        assert 0 < len(name.encode()) <= 255
        assert not set(name) & set("/\\:\0")
        assert name == name.strip(". ")


@pytest.mark.parametrize(
    "name",
    [
        "CLAUDE.md",
        "claude.local.md",
        "AGENTS.md",
        "Gemini.MD",
        "conftest.py",
        "test_a.py",
        "package.json",
    ],
)
def test_a_name_that_tools_obey_gets_a_prefix(name):
    assert SafeNames().take(f"{name}. ") == f"_{name}"


def test_a_name_that_a_test_runner_finds_by_its_ending_loses_it():
    sent = ["a_test.py", "a.spec.ts", "Claude Monet.md", "test.pdf"]
    assert list(map(SafeNames().take, sent)) == ["a_test_.py", "a.spec_.ts", *sent[2:]]
