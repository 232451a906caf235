"""Sign-ins, the team, keys and the account's settings."""

from chalicelib.api.route import Route

SESSIONS = "services.people.sessions"

ROUTES = [
    Route("POST", "/v1/session", "api.sessions:sign_in", 200, "none"),
    Route("GET", "/v1/session", f"{SESSIONS}:who_am_i", 200, "person"),
    Route("DELETE", "/v1/session", "api.sessions:sign_out", 204, "person"),
    Route("GET", "/v1/sessions", f"{SESSIONS}:list_sessions", 200, "person"),
    Route("DELETE", "/v1/sessions/{session_id}", f"{SESSIONS}:end_session", 204, "person"),
    Route("POST", "/v1/password", f"{SESSIONS}:change_password", 204, "person"),
    Route("POST", "/v1/password/reset", "services.people.resets:request_reset", 202, "none"),
    Route("POST", "/v1/links/lookup", "services.people.joining:look_up", 200, "none"),
    Route("POST", "/v1/links/use", "api.sessions:use_link", 200, "none"),
    Route("GET", "/v1/team", "services.people.team:list_team", 200, "person"),
    Route("POST", "/v1/team", "services.people.team:invite", 201, "person"),
    Route("DELETE", "/v1/team/{person_id}", "services.people.team:remove", 204, "person"),
    Route("GET", "/v1/keys", "services.api_keys:list_keys", 200, "person"),
    Route("POST", "/v1/keys", "services.api_keys:create_key", 201, "person"),
    Route("DELETE", "/v1/keys/current", "services.api_keys:revoke_own_key", 204),
    Route("DELETE", "/v1/keys/{key_id}", "services.api_keys:revoke_key", 204, "person"),
    Route("GET", "/v1/account", "services.account_settings:get_account", 200, "person"),
    Route("PATCH", "/v1/account", "services.account_settings:update_account", 200, "person"),
]
