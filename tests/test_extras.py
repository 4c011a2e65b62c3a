import re
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from truemap.contract.errors import NotInstalled
from truemap.contract.extras import MODULES_BY_EXTRA, naming_the_extra


def test_each_extra_lists_the_modules_of_its_packages():
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
    packages_of = packages_distributions()
    for extra, modules in MODULES_BY_EXTRA.items():
        declared = {re.match(r"[\w-]+", each)[0] for each in project["optional-dependencies"][extra]}
        assert {packages_of[module][0].lower().replace("_", "-") for module in modules} == declared


def test_only_a_missing_optional_library_is_blamed_on_an_extra():
    with pytest.raises(NotInstalled, match=r"\.\[cluster\]"), naming_the_extra():
        raise ModuleNotFoundError(name="obstore.store")
    with pytest.raises(ModuleNotFoundError), naming_the_extra():
        raise ModuleNotFoundError(name="numpy")
