"""The benchmarks' own tools."""

from contextlib import nullcontext

from bench.fixtures import answered, crowd
from bench.meter import Meter
from bench.tour import EVERYTHING, take_tour
from chalicelib.adapters.ports import Delete, Due, Key
from chalicelib.store import codec
from tests.support.story import ok

ONE, OTHER = Key("meter", "one"), Key("meter", "other")


def test_the_tour_calls_every_route_and_tool(local):
    measured = []
    take_tour(local, 2, lambda name: nullcontext(measured.append(name.partition(" (")[0])))
    assert set(measured) == set(EVERYTHING)


def test_a_copied_intake_takes_answers_of_its_own(local):
    story = answered(local, 2, answers=0)
    [(intake_id, link)] = crowd(story, 1)
    ok(local.portal(link).put("/v1/portal/items/question_0", json={"value": "Soup"}))
    listed = ok(local.agent.get("/v1/intakes"))["intakes"]
    submitted = {each["intake_id"]: each["progress"]["submitted"] for each in listed}
    assert submitted == {intake_id: 1, story.id: 0}


def test_the_meter_rounds_as_dynamodb_does(aws):
    rows = aws.runtime.rows

    def units(act, *arguments):
        with meter.counting() as used:
            act(*arguments)
        return used["read units"] + used["write units"]

    with Meter().attached() as meter:
        assert units(rows.commit, [codec.put(ONE, "x" * 4500)]) == 5
        assert units(rows.get, [ONE, OTHER]) == 2 + 1
        shrink, enter = codec.put(ONE, ""), codec.put(OTHER, "", due=Due("shard", 1))
        assert units(rows.commit, [shrink, enter]) == 2 * (5 + 1) + 1
        assert units(rows.commit, [codec.put(OTHER, "", due=Due("shard", 2))]) == 1 + 2
        assert units(list, rows.query("meter", "a", "z")) == 1
        assert units(list, rows.due("shard", 0)) == 0.5
        assert units(rows.commit, [Delete(OTHER)]) == 1 + 1
