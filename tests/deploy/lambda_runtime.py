"""Lambda's loop, as a script: each line in is a handler and its event, and gets a line out."""

import json
import sys
from pkgutil import resolve_name
from types import SimpleNamespace
from uuid import uuid4

for line in sys.stdin:
    handler, event = json.loads(line)
    reply = resolve_name(handler)(event, SimpleNamespace(aws_request_id=str(uuid4())))
    print(json.dumps({"reply": reply}), flush=True)
