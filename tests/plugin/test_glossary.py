"""A term is recognized as a whole word, in either language."""

import pytest

from snippets.mkdocs_plugin.pages.glossary import Glossary

GLOSSARY = Glossary(
    "**Variance**\n:   Scatter.\n\n**方差**（variance）\n:   分散程度。\n"
)


@pytest.mark.filterwarnings(
    "ignore:::jieba", "ignore:invalid escape", "ignore:unclosed"
)
@pytest.mark.parametrize(
    ("before", "term"), [("Covariance and ", "variances"), ("协方差不是", "方差")]
)
def test_part_of_a_longer_word_gets_no_tooltip(before, term):
    html = GLOSSARY.annotate(f"<p>{before}{term}</p>")
    assert html.startswith(f"<p>{before}<abbr ") and f">{term}</abbr>" in html
