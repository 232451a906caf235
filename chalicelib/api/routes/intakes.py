"""Intakes, their items and their results."""

from chalicelib.api.route import Route

INTAKE = "/v1/intakes/{intake_id}"
ITEM = INTAKE + "/items/{item_key}"

ROUTES = [
    Route("POST", "/v1/intakes", "services.creating:create_intake", 201),
    Route("GET", "/v1/intakes", "services.listing:list_intakes"),
    Route("GET", INTAKE, "services.inspecting:get_intake"),
    Route("PATCH", INTAKE, "services.editing:update_intake"),
    Route("DELETE", INTAKE, "services.erasure:delete_intake", 204),
    Route("GET", INTAKE + "/status", "services.status:get_status"),
    Route("GET", INTAKE + "/results", "services.results:get_results"),
    Route("GET", INTAKE + "/events", "services.timeline:get_events"),
    Route("POST", INTAKE + "/send", "services.editing:send_intake"),
    Route("POST", INTAKE + "/archive", "services.editing:archive_intake"),
    Route("POST", INTAKE + "/link", "services.editing:replace_link"),
    Route(
        "POST",
        INTAKE + "/revision",
        "services.items:request_revision",
        is_pending=lambda reply: reply["status"] == "awaiting_owner",
    ),
    Route("POST", INTAKE + "/items", "services.items:add_items", 201),
    Route("PATCH", ITEM, "services.items:update_item"),
    Route("DELETE", ITEM, "services.items:delete_item", 204),
    Route("GET", ITEM + "/history", "services.inspecting:get_history"),
    Route("POST", ITEM + "/done", "services.items:tick_task"),
    Route("POST", ITEM + "/reveal", "services.secrets:reveal_secret"),
    Route("POST", ITEM + "/answer", "services.items:answer_decision", credential="person"),
    Route("POST", ITEM + "/waive", "services.items:waive_item", credential="person"),
    Route("POST", ITEM + "/held-note", "services.items:send_held_note", credential="person"),
    Route("DELETE", ITEM + "/held-note", "services.items:drop_held_note", credential="person"),
    Route("GET", "/v1/files/{token}", "services.downloads:download", 302, credential="none"),
    Route("GET", "/v1/folders", "services.folders:list_folders"),
    Route("POST", "/v1/folders", "services.folders:create_folder", 201),
    Route("GET", "/v1/usage", "services.listing:usage"),
]
