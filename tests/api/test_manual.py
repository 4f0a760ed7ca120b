import re

OPERATIONS = {  # generated clients call these names
    "POST /v1/annotations": "start_annotation",
    "GET /v1/annotations/{id}/results": "list_annotation_results",
    "GET /v1/annotations/{id}/results.jsonl": "download_annotation_results",
    "DELETE /v1/annotations/{id}": "delete_annotation",
    "POST /v1/builds": "start_build",
    "GET /v1/builds": "list_builds",
    "GET /v1/builds/options": "list_build_options",
    "POST /v1/builds/rollback": "roll_back_build",
    "POST /v1/builds/prune": "prune_builds",
    "GET /v1/builds/{id}": "get_build",
    "DELETE /v1/builds/{id}": "delete_build",
    "GET /v1/builds/{id}/differences": "compare_builds",
    "POST /v1/builds/{id}/publish": "publish_build",
    "GET /v1/collections": "list_collections",
    "POST /v1/collections": "create_collection",
    "POST /v1/common-landmark": "find_common_landmark",
    "GET /v1/collections/{collection}": "get_collection",
    "PATCH /v1/collections/{collection}": "change_collection",
    "DELETE /v1/collections/{collection}": "delete_collection",
    "GET /v1/landmarks/{id}/details": "list_details",
    "GET /v1/landmarks/{id}/details/{detail}": "get_detail",
    "PATCH /v1/landmarks/{id}/details/{detail}": "edit_detail",
    "GET /v1/landmarks/{id}/details/{detail}/photos": "list_detail_photos",
    "GET /v1/landmarks/{id}/summary": "get_summary",
    "GET /v1/landmarks/{id}/summary.png": "get_summary_picture",
    "GET /v1/duplicates": "list_duplicates",
    "PATCH /v1/duplicates/{id}": "judge_duplicate",
    "GET /v1/edits": "list_edits",
    "GET /v1/edits/{id}": "get_edit",
    "POST /v1/edits/{id}/undo": "undo_edit",
    "POST /v1/evaluations": "start_evaluation",
    "GET /v1/evaluations": "list_evaluations",
    "GET /v1/evaluations/{id}": "get_evaluation",
    "GET /v1/evaluations/{id}/report": "get_evaluation_report",
    "DELETE /v1/evaluations/{id}": "delete_evaluation",
    "POST /v1/images:annotate": "annotate_images",
    "GET /healthz": "check_health",
    "GET /readyz": "check_readiness",
    "GET /v1/jobs": "list_jobs",
    "GET /v1/jobs/{id}": "get_job",
    "POST /v1/jobs/{id}/cancel": "cancel_job",
    "POST /v1/jobs/{id}/retry": "retry_job",
    "GET /v1/keys": "list_keys",
    "POST /v1/keys": "create_key",
    "DELETE /v1/keys/{id}": "revoke_key",
    "GET /v1/landmarks": "list_landmarks",
    "POST /v1/landmarks": "declare_landmark",
    "GET /v1/landmarks/{id}": "get_landmark",
    "PATCH /v1/landmarks/{id}": "edit_landmark",
    "POST /v1/landmarks/{id}/merge": "merge_landmarks",
    "POST /v1/landmarks/{id}/split": "split_landmark",
    "GET /v1/landmarks/{id}/photos": "list_landmark_photos",
    "POST /v1/landmarks/{id}/photos": "add_landmark_photos",
    "DELETE /v1/landmarks/{id}/photos/{photo}": "remove_landmark_photo",
    "GET /v1/map": "get_map",
    "GET /metrics": "get_metrics",
    "GET /v1/overlays": "list_overlays",
    "GET /v1/overlays/{id}/evidence": "get_overlay_evidence",
    "PATCH /v1/overlays/{id}": "overrule_overlay",
    "POST /v1/photos": "upload_photo",
    "DELETE /v1/photos": "delete_photos",
    "GET /v1/photos": "list_photos",
    "POST /v1/photos/zip": "upload_zip",
    "POST /v1/photos/similar": "search_photos",
    "GET /v1/photos/{id}/similar": "list_similar_photos",
    "GET /v1/photos/{id}/thumbnail": "get_thumbnail",
    "GET /v1/photos/{id}/preview": "get_preview",
    "GET /v1/photos/{id}/original": "get_original",
    "GET /v1/photos/{id}": "get_photo",
    "PATCH /v1/photos/{id}": "change_photo",
    "DELETE /v1/photos/{id}": "delete_photo",
    "POST /v1/recognize": "recognize",
    "POST /v1/references": "add_reference",
    "GET /v1/references": "list_references",
    "GET /v1/references/wanted": "list_wanted_references",
    "DELETE /v1/references/{id}": "delete_reference",
    "POST /v1/sessions": "open_session",
    "GET /v1/sheet": "export_sheet",
    "POST /v1/sheet": "import_sheet",
    "POST /v1/webhooks": "create_webhook",
    "GET /v1/webhooks": "list_webhooks",
    "DELETE /v1/webhooks/{id}": "delete_webhook",
    "POST /v1/webhooks/{id}/test": "test_webhook",
    "GET /v1/webhooks/{id}/deliveries": "list_deliveries",
    "POST /v1/wikimedia/commons": "import_from_commons",
    "POST /v1/wikimedia/wikidata": "link_to_wikidata",
}


def operations_of(api):
    paths = api.ask("GET", "/openapi.json")["paths"]
    return {f"{method.upper()} {path}": each for path, methods in paths.items() for method, each in methods.items()}


def test_operation_ids_are_stable(api):
    assert {route: each["operationId"] for route, each in operations_of(api).items()} == OPERATIONS


def test_every_data_route_states_its_key_its_scopes_and_its_errors(api):
    for route, operation in operations_of(api).items():
        if "/v1/" in route:
            google = route.endswith("images:annotate")  # which takes its keys and gives its errors in Google's way too
            assert operation["security"][: 1 if google else None] == [{"key": []}], route
            assert "admin" in operation["x-scopes"], route
            errors = "application/json" if google else "application/problem+json"
            assert errors in operation["responses"]["4XX"]["content"], route


def test_the_manual_has_examples_and_the_fields_of_a_query(api):
    schemas = api.ask("GET", "/openapi.json")["components"]["schemas"]
    for name in ("RecognizedLandmark", "Photo", "Landmark", "Job", "Build", "Key", "Collection"):
        assert schemas[name]["properties"]["id"]["examples"]
    parameters = operations_of(api)["POST /v1/recognize"]["parameters"]
    assert (
        " ".join(each["name"] for each in parameters)
        == "collection limit min_score language use_exif latitude longitude accuracy url explain"
    )


def test_the_docs_page_loads_everything_from_this_server_without_a_key(api):
    visitor = api.holding(None)
    page = visitor.get("/docs").text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert "://" not in page
    assert '"validatorUrl": null' in page
    assert any(link.endswith(".js") for link in links)
    assert all(re.match("/[^/]", link) and visitor.get(link).status_code == 200 for link in links)


def test_probes_need_no_key(town_api):
    assert [town_api.holding(None).get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
