"""The contract of the rows port, on SQLite and DynamoDB."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from chalicelib.adapters.ports import (
    MAX_ROW_BYTES,
    MAX_WRITES,
    Delete,
    Due,
    Expect,
    Key,
    Put,
    Row,
    Stale,
)

A, B, SECRET = Key("p", "a"), Key("p", "b"), Key("p", "a", "secrets")


def row(key, body="{}", **more):
    return Row(key, uuid4().hex, 1, body, **more)


def store(rows, *new):
    rows.commit([Put(each, Expect.ANYTHING) for each in new])
    return new


@pytest.fixture
def rows(ports):
    return ports.rows


def test_a_row_comes_back_as_it_was_written(rows):
    full = row(Key('ž#"1"', "kůň ☕"), '" \\n🐎"', due=Due("s", 1.8e9 + 0.000001), expires_at=2**33)
    store(rows, full)
    assert rows.get([full.key, B, full.key]) == {full.key: full}
    assert rows.get([]) == {}


def test_secrets_are_apart_from_rows_with_the_same_key(rows):
    plain, secret = store(rows, row(A), row(SECRET))
    assert rows.get([A, SECRET]) == {A: plain, SECRET: secret}
    assert list(rows.query("p", "", "~")) == [plain]


def test_more_keys_than_one_batch_can_be_read(rows):
    keys = [Key("p", str(number)) for number in range(MAX_WRITES + 20)]
    store(rows, *map(row, keys[:MAX_WRITES]))
    store(rows, *map(row, keys[MAX_WRITES:]))
    assert rows.get(keys).keys() == set(keys)


def test_a_query_takes_both_ends_of_its_range_in_byte_order(rows):
    store(rows, *(row(Key("p", sort)) for sort in ["B", "a", "a#1", "b", "c", "č"]))
    store(rows, row(Key("q", "a")))

    def sorts(first, last, **options):
        return [found.key.sort for found in rows.query("p", first, last, **options)]

    assert sorts("a", "b") == ["a", "a#1", "b"]
    assert sorts("", "\uffff", descending=True, limit=2) == ["č", "c"]
    assert sorts("b", "a") == sorts("a", "b", limit=0) == []


@pytest.mark.parametrize("descending", [False, True])
def test_long_results_run_on_over_pages(rows, monkeypatch, descending):
    monkeypatch.setattr("infra.local.rows.PAGE", 2)
    big = [row(Key("p", str(n)), "x" * MAX_ROW_BYTES, due=Due("s", 5)) for n in range(5)]
    store(rows, *big)
    expected = [each.key for each in (big[::-1] if descending else big)]
    assert [r.key for r in rows.query("p", "0", "9", descending=descending)] == expected
    assert [r.key for r in rows.query("p", "0", "9", descending=descending, limit=3)] == expected[
        :3
    ]
    assert sorted(key for _, key in rows.due("s", 5)) == sorted(expected)


def test_due_rows_are_found_earliest_first_until_they_lose_their_time(rows):
    store(
        rows,
        row(A, due=Due("s", 100.5)),
        row(B, due=Due("s", 99)),
        row(Key("p", "later"), due=Due("s", 101)),
        row(Key("p", "elsewhere"), due=Due("t", 1)),
    )
    assert list(rows.due("s", 100.5)) == [(99, B), (100.5, A)]
    store(rows, row(B))
    assert list(rows.due("s", 100.5)) == [(100.5, A)]


@pytest.mark.parametrize("company", [[], [Put(row(SECRET), Expect.ABSENT)]], ids=["alone", "two"])
def test_a_wrong_expectation_writes_nothing(rows, company):
    (stored,) = store(rows, row(A))
    for wrong in [
        Put(row(A), Expect.ABSENT),
        Put(row(A), "other"),
        Put(row(B), "other"),
        Delete(A, "other"),
        Delete(A, Expect.ABSENT),
        Delete(B, "other"),
    ]:
        with pytest.raises(Stale):
            rows.commit([*company, wrong])
    assert rows.get([A, B, SECRET]) == {A: stored}


def test_right_expectations_apply_every_write(rows):
    a, b, secret = store(rows, row(A), row(B), row(SECRET))
    new = row(A, "[1]")
    rows.commit(
        [
            Put(new, a.version),
            Delete(Key("p", "z")),
            Delete(SECRET, secret.version),
        ]
    )
    assert rows.get([A, B, SECRET]) == {A: new, B: b}
    rows.commit([Delete(B, b.version)])
    rows.commit([])
    assert rows.get([B]) == {}


def test_a_resent_write_knows_its_own_work(rows):
    first, second = row(A), row(A)
    for write in [Put(first, Expect.ABSENT), Put(second, first.version)]:
        rows.commit([write])
        rows.commit([write])
    assert rows.get([A]) == {A: second}


def test_one_of_many_racing_commits_wins(rows):
    (start,) = store(rows, row(A))

    def race(number):
        try:
            rows.commit(
                [Put(row(A), start.version), Put(row(Key("won", str(number))), Expect.ABSENT)]
            )
        except Stale:
            return False
        return True

    with ThreadPoolExecutor(12) as pool:
        assert sum(pool.map(race, range(12))) == 1
    assert len(list(rows.query("won", "", "~"))) == 1
