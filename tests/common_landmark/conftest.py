import pytest

from tests.installations import views_of


@pytest.fixture(scope="package")
def mixed(town):
    """At odd places, five photos of one building. Between them, two of another and three of nothing."""
    name, rival = (building.name for building in town.buildings[1:3])
    own, others = views_of(town, name)[:5], views_of(town, rival)[:2] + town.strangers[-3:]
    return name, [shot for pair in zip(others, own, strict=True) for shot in pair]
