from chalicelib.adapters.ports import Expect, Put
from chalicelib.store.address import HEAD, Address
from chalicelib.store.codec import FORMAT
from tests.support.story import Story, refusal


def test_a_row_of_a_later_format_is_refused_and_left_as_it_is(handin):
    story, rows = Story(handin), handin.runtime.rows
    key = Address(handin.account_id, story.id).key(HEAD)
    later = rows.get([key])[key]._replace(format=FORMAT + 1)
    rows.commit([Put(later, Expect.ANYTHING)])
    assert refusal(story.put("tagline", "Fresh")) == (503, "unavailable")
    assert rows.get([key])[key] == later
