import pytest

from tests.support.story import SECRET, TEXT, Story, ok


def items(count):
    return [TEXT | {"key": f"k{n}", "type": "longtext"} for n in range(count)]


@pytest.mark.parametrize("count", [1, 100])
def test_the_main_operations_make_a_fixed_handful_of_calls(aws, count):
    ok(aws.agent.get("/v1/folders"))  # notes the key's use
    with aws.aws_calls() as creating:
        story = Story(aws, *items(count))
    for n in range(min(count, 5) - 1):
        story.submit(f"k{n + 1}", "x" * 2000)
    with aws.aws_calls() as submitting:
        story.submit("k0", "Fresh")
    with aws.aws_calls() as loading:
        ok(story.portal.get("/v1/portal"))
    with aws.aws_calls() as polling:
        story.status()
    assert len(creating) <= 4
    assert len(submitting) <= 3
    assert loading == ["dynamodb.BatchGetItem", "dynamodb.Query"]
    assert polling == ["dynamodb.BatchGetItem"]


def test_sealing_a_secret_needs_no_kms(aws):
    story = Story(aws, SECRET, TEXT)
    with aws.aws_calls() as calls:
        story.submit("hosting", "hunter2")
    assert calls == ["dynamodb.BatchGetItem", "dynamodb.TransactWriteItems"]


def test_a_status_with_questions_makes_two_calls(aws):
    story = Story(aws, *items(5))
    for n in range(5):
        ok(story.portal.post(f"/v1/portal/items/k{n}/message", json={"text": "Why?"}))
    with aws.aws_calls() as calls:
        story.status()
    assert len(calls) == 2
