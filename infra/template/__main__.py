"""`python -m infra.template` prints the template, for the linters."""

import json

from infra.template import build_template

print(json.dumps(build_template(), indent=1))
