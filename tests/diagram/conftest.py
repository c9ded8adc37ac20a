import pytest

import dtviz


@pytest.fixture(scope="package")
def bank():
    """Two classes, one of them rare."""
    return dtviz.cart("bank", max_depth=3, prune=False, min_leaf=40)


@pytest.fixture(scope="package")
def body_mass():
    return dtviz.cart("penguins", target="body_mass_g", max_depth=2, prune=False)


@pytest.fixture(scope="package")
def species():
    return dtviz.cart("penguins", max_depth=2, prune=False)
