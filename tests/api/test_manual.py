import re

OPERATIONS = {  # generated clients call these names
    "POST /v1/recognize": "recognize",
    "POST /v1/photos": "upload_photo",
    "GET /v1/photos": "list_photos",
    "GET /v1/photos/{id}": "get_photo",
    "GET /v1/photos/{id}/thumbnail": "get_thumbnail",
    "GET /v1/photos/{id}/original": "get_original",
    "POST /v1/builds": "start_build",
    "GET /v1/builds": "list_builds",
    "GET /v1/builds/{id}": "get_build",
    "GET /v1/jobs": "list_jobs",
    "GET /v1/jobs/{id}": "get_job",
    "GET /v1/landmarks": "list_landmarks",
    "GET /v1/landmarks/{id}": "get_landmark",
    "PATCH /v1/landmarks/{id}": "edit_landmark",
    "GET /v1/landmarks/{id}/photos": "list_landmark_photos",
    "POST /v1/keys": "create_key",
    "GET /v1/keys": "list_keys",
    "DELETE /v1/keys/{id}": "revoke_key",
    "POST /v1/collections": "create_collection",
    "GET /v1/collections": "list_collections",
    "GET /healthz": "check_health",
    "GET /readyz": "check_readiness",
}


def operations_of(api):
    paths = api.ask("GET", "/openapi.json")["paths"]
    return {f"{method.upper()} {path}": each for path, methods in paths.items() for method, each in methods.items()}


def test_operation_ids_are_stable(api):
    assert {route: each["operationId"] for route, each in operations_of(api).items()} == OPERATIONS


def test_every_data_route_states_its_key_its_scopes_and_its_errors(api):
    for route, operation in operations_of(api).items():
        if "/v1/" in route:
            assert operation["security"] == [{"key": []}], route
            assert "admin" in operation["x-scopes"], route
            assert "application/problem+json" in operation["responses"]["4XX"]["content"], route


def test_the_manual_has_examples_and_the_fields_of_a_query(api):
    schemas = api.ask("GET", "/openapi.json")["components"]["schemas"]
    for name in ("RecognizedLandmark", "Photo", "Landmark", "Job", "Build", "Key", "Collection"):
        assert schemas[name]["properties"]["id"]["examples"]
    parameters = operations_of(api)["POST /v1/recognize"]["parameters"]
    assert [each["name"] for each in parameters] == ["collection", "latitude", "longitude", "accuracy"]


def test_the_docs_page_loads_everything_from_this_server_without_a_key(api):
    visitor = api.holding(None)
    page = visitor.get("/", follow_redirects=True).text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert "://" not in page
    assert '"validatorUrl": null' in page
    assert any(link.endswith(".js") for link in links)
    assert all(re.match("/[^/]", link) and visitor.get(link).status_code == 200 for link in links)


def test_probes_need_no_key(town_api):
    assert [town_api.holding(None).get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
