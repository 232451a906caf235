"""An account's owner and members."""

from chalicelib.adapters.ports import Delete, Write
from chalicelib.domain.account import Account
from chalicelib.domain.errors import Conflict
from chalicelib.domain.ids import new_id
from chalicelib.domain.people import MOST_PEOPLE, Person
from chalicelib.domain.permissions import Action
from chalicelib.schema.people import Invitation, Team, Teammate
from chalicelib.services.access import Call, enter
from chalicelib.services.accounts import change_account
from chalicelib.services.people import throttles
from chalicelib.services.people.links import mail_link
from chalicelib.services.people.roster import Login, person_row, team_of
from chalicelib.services.people.sessions import person_view
from chalicelib.services.retries import retrying
from chalicelib.store import accounts, codec


def list_team(call: Call) -> Team:
    """List the owner, the members and those who are invited."""
    account = enter(call, Action.USE_DASHBOARD).account
    return {"people": [_view(person) for person in team_of(call.runtime, account.id)]}


def invite(call: Call, body: Invitation) -> Teammate:
    """Mail someone a link to join as a member. Inviting them again replaces the link."""
    runtime, account_id = call.runtime, enter(call, Action.MANAGE_ACCOUNT).account.id
    throttles.take(runtime, throttles.on_invitations(account_id))
    person = Person(new_id("per"), body.email, body.name or body.email, "member", runtime.now())
    person.renew_link("invitation", runtime.now())

    def add(account: Account) -> list[Write]:
        return [
            *_make_room(call, account_id, person),
            codec.put(accounts.person_key(account_id, person.id), person),
            mail_link(runtime, account_id, person, "invitation"),
        ]

    change_account(runtime, account_id, add)  # The account's version orders racing invitations.
    return _view(person)


def remove(call: Call, person_id: str) -> None:
    """Remove a member or take back an invitation. Their sign-ins end at once."""
    login = Login(enter(call, Action.MANAGE_ACCOUNT).account.id, person_id)

    def attempt() -> None:
        row = person_row(call.runtime, login)
        person = codec.decode(row, Person)
        if person.role == "owner":
            raise Conflict("The owner cannot be removed.", "owner_stays")
        address = [Delete(accounts.login_key(person.email))] if person.password_hash else []
        call.runtime.rows.commit([Delete(row.key, row.version), *address])

    retrying(attempt)


def _make_room(call: Call, account_id: str, invited: Person) -> list[Write]:
    """Drop an earlier invitation to the same address, unless it has been accepted."""
    rows = codec.under(call.runtime.rows, accounts.partition(account_id), accounts.PERSON)
    others = [(row, p) for row in rows if (p := codec.decode(row, Person)).id != invited.id]
    for row, person in others:
        if person.email == invited.email:
            if person.password_hash or person.role == "owner":
                raise Conflict(f"{person.email} is already in the team.", "already_in_team")
            return [Delete(row.key, row.version)]
    if len(others) >= MOST_PEOPLE:
        raise Conflict(f"A team has at most {MOST_PEOPLE} people. Remove one first.", "team_full")
    return []


def _view(person: Person) -> Teammate:
    invitation = person.links.get("invitation")
    return {
        **person_view(person),
        "created_at": person.created_at,
        "joined": person.password_hash is not None,
        "invitation_expires_at": invitation.expires_at if invitation else None,
    }
