import yaml
from hypothesis import given
from hypothesis import strategies as st

from memtend.core.text.frontmatter import load
from support import examples

SIGNS = "a7é漢 :#-,'\"[]{}&*!|>%@`?\\\t—’\x85\xa0\u2028\x7f"


@examples(600)
@given(st.text(SIGNS, max_size=7))
def test_a_value_that_is_read_without_the_parser_is_what_the_parser_gives(rest):
    text = f"name: a{rest}\n"
    try:
        wanted = yaml.load(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError:
        wanted = None
    assert load(text) == wanted
