import inspect
import re
from collections import defaultdict

import pytest

from chalicelib.api.routes import ROUTES


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.method} {route.path}")
def test_a_route_names_a_documented_function_that_takes_its_path_parameters(route):
    parameters = set(inspect.signature(route.function).parameters)
    in_path = set(re.findall(r"\{(\w+)\}", route.path))
    assert parameters - {"body", "query", "request"} == {"call", *in_path}
    assert route.function.__doc__


def test_no_route_is_listed_twice():
    assert len({(route.method, route.path) for route in ROUTES}) == len(ROUTES)


def test_sibling_variables_share_a_name_as_api_gateway_demands():
    names = defaultdict(set)
    for route in ROUTES:
        for variable in re.finditer(r"\{\w+\}", route.path):
            names[route.path[: variable.start()]].add(variable[0])
    assert {parent: found for parent, found in names.items() if len(found) > 1} == {}
