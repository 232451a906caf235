"""Sign-ins, the team, keys and the account's settings."""

from functools import partial

from chalicelib.api.route import Route

SESSIONS = "services.people.sessions"

by_person = partial(Route, credential="person")
by_anyone = partial(Route, credential="none")

ROUTES = [
    by_anyone("POST", "/v1/session", "api.sessions:sign_in"),
    by_person("GET", "/v1/session", f"{SESSIONS}:who_am_i"),
    by_person("DELETE", "/v1/session", "api.sessions:sign_out", 204),
    by_person("GET", "/v1/sessions", f"{SESSIONS}:list_sessions"),
    by_person("DELETE", "/v1/sessions/{session_id}", f"{SESSIONS}:end_session", 204),
    by_person("POST", "/v1/password", f"{SESSIONS}:change_password", 204),
    by_anyone("POST", "/v1/password/reset", "services.people.resets:request_reset", 202),
    by_anyone("POST", "/v1/links/lookup", "services.people.joining:look_up"),
    by_anyone("POST", "/v1/links/use", "api.sessions:use_link"),
    by_person("GET", "/v1/team", "services.people.team:list_team"),
    by_person("POST", "/v1/team", "services.people.team:invite", 201),
    by_person("DELETE", "/v1/team/{person_id}", "services.people.team:remove", 204),
    by_person("GET", "/v1/keys", "services.people.api_keys:list_keys"),
    by_person("POST", "/v1/keys", "services.people.api_keys:create_key", 201),
    Route("DELETE", "/v1/keys/current", "services.people.api_keys:revoke_own_key", 204),
    by_person("DELETE", "/v1/keys/{key_id}", "services.people.api_keys:revoke_key", 204),
    by_person("GET", "/v1/account", "services.people.account_settings:get_account"),
    by_person("PATCH", "/v1/account", "services.people.account_settings:update_account"),
]
