import socket

import pytest

from chalicelib.domain.checks.definitions import (
    check_combined_cost,
    definition_faults,
    definition_warnings,
)
from chalicelib.domain.definition import Proposal
from chalicelib.domain.errors import Invalid
from tests.checks.items import form, item


def decision(kind, value, **fields):
    return item(kind, options=["a", "b"], assignee="owner", proposed=Proposal(value), **fields)


def paths(faults):
    return [fault.path for fault in faults]


@pytest.mark.parametrize(
    ("definition", "path"),
    [
        (item("select"), "options"),
        (item("multiselect", options=["a", "a"]), "options"),
        (item("text", min_chars=5, max_chars=4), "constraints.min_chars"),
        (item("image", min_height=5, max_height=4), "constraints.min_height"),
        (item("multiselect", options=["a"], min_count=2), "constraints.min_count"),
        (item("file_list", min_count=101), "constraints.min_count"),
        (item("file", max_bytes=6 * 2**30), "constraints.max_bytes"),
        (item("secret", assignee="owner"), "assignee"),
        (item("file_list", assignee="owner"), "assignee"),
        (item("select", options=["a"], proposed=Proposal("a")), "proposed"),
        (decision("text", "a"), "proposed"),
        (decision("select", "c"), "proposed.value"),
        (decision("select", ["a"]), "proposed.value"),
        (decision("multiselect", ["a", "b"], max_count=1), "proposed.value"),
        (item("file", formats=("pdf", "png, jpg")), "constraints.formats.1"),
        (item("image", formats=("docx",)), "constraints.formats"),
        (item("image", formats=("jpeg",), transparent_background=True), "constraints.formats"),
        (form(a={"type": "txt"}), "schema.properties.a.type"),
        (form(a={"pattern": "(?=a)"}), "schema.properties.a.pattern"),
        (form(a={"$ref": "#/$defs/none"}), "schema.properties.a.$ref"),
        (form(a={"items": {"$ref": "#"}}), "schema.properties.a.items.$ref"),
        (form(a={"$dynamicRef": "#a"}), "schema.properties.a.$dynamicRef"),
        (form(a={"$id": "other"}), "schema.properties.a.$id"),
    ],
)
def test_a_fault_names_its_field(definition, path):
    assert paths(definition_faults(definition)) == [path]


@pytest.mark.parametrize(
    "pattern", ["(", "a)(b", r"(a)\1", "(?<!a)b", "(?x)(a#)\n){9}", "[a[)]]", "(a{999}){999}"]
)
def test_a_pattern_that_the_engine_cannot_bound_is_a_fault(pattern):
    assert paths(definition_faults(item("text", pattern=pattern))) == ["pattern"]


def test_all_faults_of_an_item_come_at_once():
    wrong = item("secret", assignee="owner", pattern="(", min_chars=2, max_chars=1)
    assert paths(definition_faults(wrong)) == ["assignee", "constraints.min_chars", "pattern"]


@pytest.mark.parametrize(
    "definition",
    [
        decision("select", "a"),
        decision("multiselect", ["b", "a"]),
        item("image", formats=(".SVG", "image/png", "*.ai")),
        item("text", pattern=r"^[\w.+\-]+@[[:alnum:].]+\[\d{1,3}\]$"),
        form(id={"type": "string"}, pattern={"default": {"$ref": "not a reference"}}),
    ],
)
def test_a_sound_item_has_neither_faults_nor_warnings(definition):
    assert definition_faults(definition) == definition_warnings(definition) == []


@pytest.mark.parametrize("keyword", ["$ref", "$schema"])
def test_a_schema_fetches_nothing(keyword, tmp_path):
    (tmp_path / "schema.json").write_text("{}")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        remote = f"http://127.0.0.1:{server.getsockname()[1]}/schema.json"
        for address in (remote, (tmp_path / "schema.json").as_uri()):
            assert definition_faults(item("structured", schema={keyword: address}))
        with pytest.raises(BlockingIOError):
            server.accept()


def test_costly_items_are_refused_together_though_each_is_fair():
    costly = [item("text", pattern=rf"\p{{L}}{{1,{200 + n}}}") for n in range(50)]
    assert definition_faults(costly[-1]) == []
    check_combined_cost([item("text", pattern=r"[\w ]{1,500}")] * 100)
    with pytest.raises(Invalid, match="too costly"):
        check_combined_cost(costly)


def test_a_rule_that_does_not_apply_is_only_a_warning():
    odd = item("boolean", pattern="a", min_width=5, formats=("png",))
    assert definition_faults(odd) == []
    assert paths(definition_warnings(odd)) == [
        "pattern",
        "constraints.formats",
        "constraints.min_width",
    ]


def test_a_format_judged_by_extension_is_a_warning():
    [warning] = definition_warnings(item("file", formats=("pdf", "isdoc")))
    assert "cannot tell isdoc by content" in warning.message


@pytest.mark.parametrize(
    "definition",
    [
        item("text", key="ftp_password"),
        item("text", key="stripe_api_key"),
        item("longtext", label="Přihlašovací údaje k hostingu"),
        item("text", label="Heslo do administrácie"),
        item("text", label="Hasło do poczty"),
        item("text", label="Datenbankpasswort"),
        item("text", label="Contraseña del correo"),
        form(host={}, adminPassword={}),
        form(x={"title": "API klíč"}),
    ],
)
def test_a_password_asked_for_in_the_clear_is_a_warning(definition):
    [warning] = definition_warnings(definition)
    assert "type 'secret'" in warning.message


@pytest.mark.parametrize("label", ["Key message", "Secret ingredient", "Passport", "Klíčová slova"])
def test_ordinary_words_raise_no_alarm(label):
    assert definition_warnings(item("text", label=label)) == []
