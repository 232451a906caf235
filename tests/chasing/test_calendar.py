from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import holidays
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalicelib.domain.intake import Client
from chalicelib.domain.reminders.cadence import Cadence, WorkingHours
from chalicelib.domain.reminders.calendar import Calendar

ZONES = {
    "Europe/Prague": "CZ",
    "America/Santiago": "CL",
    "Asia/Kolkata": "IN",
    "Australia/Lord_Howe": "AU",
    "US/Eastern": "US",
}
quick = settings(derandomize=True, max_examples=80, deadline=None, database=None)
starts = st.datetimes(datetime(2027, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
zones = st.sampled_from(list(ZONES))
hours = st.builds(
    WorkingHours,
    st.sets(st.integers(1, 7), min_size=1).map(tuple),
    st.times(time(4), time(11)),
    st.times(time(12)),
)
in_days = st.builds(
    Cadence,
    st.sampled_from(["default", "gentle", "aggressive", "custom"]),
    st.none(),
    st.integers(1, 90),
)
in_minutes = st.builds(
    Cadence, st.just("custom"), st.none(), st.integers(5, 5000), st.just("minutes")
)


def reminders(cadence, start, count, timezone="Europe/Prague", **client):
    calendar = Calendar(Client("a@b.example", "A", "en", timezone, **client), cadence)
    since, found = datetime.fromisoformat(str(start)), []
    for sent in range(count):
        plan = calendar.plan(since, sent, found[-1] if found else None)
        since = plan.by_cadence if cadence.counts_days else plan.at
        found.append(plan.at)
    return found


def shown(moments):
    return [f"{moment:%a %m-%d %H:%M}" for moment in moments]


@pytest.mark.parametrize(
    ("schedule", "days"),
    [
        ("default", [2, 5, 9, 16, 23]),
        ("gentle", [3, 8, 22, 36, 50]),
        ("aggressive", [1, 3, 5, 7, 9]),
    ],
)
def test_a_cadence_counts_days_from_the_invitation(schedule, days):
    start = datetime(2027, 1, 4, 22, tzinfo=UTC)
    found = reminders(Cadence(schedule, None, respect_quiet_hours=False), start, 5)
    assert found == [start + timedelta(days=day) for day in days]


def test_reminders_that_slip_to_one_morning_go_a_working_day_apart():
    found = reminders(Cadence("aggressive", None), "2027-01-08T12:00Z", 3)
    assert shown(found) == ["Mon 01-11 08:00", "Tue 01-12 08:00", "Wed 01-13 12:00"]


def test_nine_in_prague_stays_nine_when_the_clocks_go_back():
    found = reminders(Cadence("custom", None, 1, at_time=time(9)), "2027-10-27T12:00Z", 2)
    assert shown(found) == ["Fri 10-29 07:00", "Mon 11-01 08:00"]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2027-03-26T12:00Z", ["Sat 03-27 01:30", "Sun 03-28 01:30", "Mon 03-29 00:30"]),
        ("2027-10-29T12:00Z", ["Sat 10-30 00:30", "Sun 10-31 00:30", "Mon 11-01 01:30"]),
    ],
)
def test_a_time_that_is_skipped_or_repeated_gives_one_reminder(start, expected):
    assert shown(reminders(Cadence("custom", None, 1, at_time=time(2, 30)), start, 3)) == expected


@pytest.mark.parametrize(
    ("country", "expected"),
    [(None, "Thu 01-07 08:00"), ("CZ", "Wed 01-06 10:00"), ("XX", "Wed 01-06 10:00")],
)
def test_holidays_follow_the_zone_unless_a_country_is_given(country, expected):
    found = reminders(
        Cadence("default", 3), "2027-01-04T10:00Z", 1, "Europe/Warsaw", country=country
    )
    assert shown(found) == [expected]


@quick
@given(in_days | in_minutes, starts, zones, hours)
def test_every_reminder_falls_in_working_hours(cadence, start, zone, working):
    found = reminders(cadence, start, 6, zone, working_hours=working)
    days_off = holidays.country_holidays(ZONES[zone])
    for local in (moment.astimezone(ZoneInfo(zone)) for moment in found):
        assert local.isoweekday() in working.days
        assert working.start <= local.time() < working.end
        assert local.date() not in days_off
    assert all(earlier < later for earlier, later in pairwise([start, *found]))


@quick
@given(in_days, starts, zones, hours)
def test_reminders_counted_in_days_are_about_a_day_apart_or_more(cadence, start, zone, working):
    found = reminders(cadence, start, 8, zone, working_hours=working)
    assert all(later - earlier >= timedelta(hours=22) for earlier, later in pairwise(found))


@quick
@given(st.times(time(1), time(22)), starts, zones)
def test_a_daily_time_gives_one_reminder_each_day(at_time, start, zone):
    cadence = Cadence("custom", None, 1, at_time=at_time, respect_quiet_hours=False)
    days = [
        moment.astimezone(ZoneInfo(zone)).date() for moment in reminders(cadence, start, 200, zone)
    ]
    assert {later - earlier for earlier, later in pairwise(days)} == {timedelta(days=1)}
