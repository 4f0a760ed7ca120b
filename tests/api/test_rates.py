import pytest

from iconoid.api.guard import WRONG_KEYS
from tests.installations import ADMIN_KEY, wait_for


def limited(api, scope, limit):
    return api.holding(api.ask("POST", "/v1/keys", json={"scope": scope, "rate_limit": limit})["key"])


def admitted(client, *forwarded):
    """An empty picture counts like any other."""
    reply = client.post("/v1/recognize", headers=[("X-Forwarded-For", each) for each in forwarded])
    assert reply.status_code in (400, 429)
    return reply.status_code == 400


def test_a_key_past_its_limit_is_told_how_long_to_wait(public):
    site, other = limited(public, "upload", 3), limited(public, "upload", 3)
    replies = [site.get("/v1/photos", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert 1 <= int(replies[3].headers["retry-after"]) <= 60
    assert "3 requests a minute" in replies[3].json()["detail"]
    assert other.get("/v1/photos").status_code == 200


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("192.0.2.1", ["192.0.2.2"], False),
        ("192.0.2.1", ["192.0.2.1:5000"], True),
        ("192.0.2.1", ["::ffff:192.0.2.1"], True),
        ("192.0.2.1", ["192.0.2.1, 10.1.2.3"], True),  # through a second listed proxy
        ("192.0.2.1", ["192.0.2.1, ::ffff:10.1.2.3"], True),
        ("192.0.2.1", ["198.51.100.9, 192.0.2.1"], True),  # the client itself wrote the first
        ("192.0.2.1", ["198.51.100.9", "192.0.2.1"], True),
        ("2001:db8:0:1::1", ["2001:db8:0:1::2"], True),
        ("2001:db8:0:1::1", ["2001:db8:0:2::1"], False),
        ("unknown", ["_hidden"], True),
    ],
)
def test_a_recognize_key_counts_each_address_behind_a_listed_proxy(public, first, second, same):
    app = limited(public, "recognize", 1)
    assert admitted(app, first)
    assert admitted(app, *second) != same


def test_an_address_that_guesses_is_refused_the_one_key_that_can_be_guessed(public):
    app, guesser = limited(public, "upload", None), {"X-Forwarded-For": "192.0.2.99"}

    def status(key):
        return public.get("/v1/photos", headers=guesser | {"Authorization": f"Bearer {key}"}).status_code

    assert {status("revoked") for _ in range(WRONG_KEYS + 1)} == {401}
    assert [status(number) for number in range(WRONG_KEYS)] == [401] * (WRONG_KEYS - 1) + [429]
    assert status(ADMIN_KEY) == 429
    assert app.get("/v1/photos", headers=guesser).status_code == public.get("/v1/photos").status_code == 200


def test_an_address_from_an_unlisted_proxy_is_not_believed(api):
    app = limited(api, "recognize", 1)
    assert [admitted(app, "192.0.2.1"), admitted(app, "192.0.2.2")] == [True, False]


def test_the_default_limit_lets_one_client_send_500_queries_as_fast_as_it_can(public):
    app = limited(public, "recognize", None)
    assert all(admitted(app) for _ in range(500))


def test_servers_with_one_broker_share_a_limit(site, postgres, redis):
    site.settings |= {"database_url": postgres.new_database(), "broker_url": redis.new_broker()}
    with site.serve() as one, site.serve() as other:

        def refused_by_the_other():
            key = one.ask("POST", "/v1/keys", json={"scope": "recognize", "rate_limit": 1})["key"]
            return admitted(one.holding(key)) and not admitted(other.holding(key))

        assert wait_for(refused_by_the_other)  # on a busy machine, Redis may be taken for away now and then
