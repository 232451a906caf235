"""What a client's browser calls."""

from functools import partial

from chalicelib.api.route import Route

ITEM = "/v1/portal/items/{item_key}"
UPLOAD = ITEM + "/uploads/{upload_id}"
FILE = ITEM + "/files/{file_id}"

route = partial(Route, credential="portal")

ROUTES = [
    route("GET", "/v1/portal", "services.portal.opening:open_portal"),
    route("POST", "/v1/portal/finish", "services.portal.finishing:finish"),
    route("PUT", ITEM, "services.portal.answering:submit_answer"),
    route("DELETE", ITEM, "services.portal.answering:withdraw_answer"),
    route("PUT", ITEM + "/draft", "services.portal.answering:save_draft"),
    route("POST", ITEM + "/message", "services.portal.answering:leave_message"),
    route("POST", ITEM + "/uploads", "services.portal.uploading:begin_upload", 201),
    route("GET", UPLOAD, "services.portal.uploading:resume_upload"),
    route("DELETE", UPLOAD, "services.portal.uploading:cancel_upload", 204),
    route("POST", UPLOAD + "/complete", "services.portal.uploading:complete_upload"),
    route("GET", FILE, "services.portal.uploading:link_to_file"),
    route("DELETE", FILE, "services.portal.uploading:remove_file"),
]
