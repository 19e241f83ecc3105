"""Every page has a Chinese edition that is in step with the English one."""

from pathlib import Path

import pytest

from snippets.mkdocs_plugin.pages.translations import Editions

EDITIONS = Editions(Path(__file__).parents[2])


@pytest.mark.parametrize("name", EDITIONS.pages())
def test_the_translation_is_in_step(name):
    problems = EDITIONS.problems(name)
    assert not problems, "\n".join(problems)
