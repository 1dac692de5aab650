from hypothesis import example, given
from hypothesis import strategies as st

from memtend.core.text.document import Document
from memtend.core.text.edits import set_field
from memtend.core.text.new_file import new_file_text
from memtend.core.text.yaml_edit import Bare
from support import examples

PARTS = ["no", "012", "12:30", " ", " #", ": ", "- ", "'", '"', "[", "{", ",", "\n", "---", "é"]
texts = st.text(max_size=8) | st.lists(st.sampled_from(PARTS), max_size=4).map("".join)
bare = st.sampled_from(["2026-12-21", "2026-12", "true", "7"]).map(Bare)
values = st.none() | texts | bare | st.integers(0, 9) | st.lists(texts, max_size=3)
names = st.sampled_from(["name", "tags", "on", "metadata.type", "metadata.since", "a.b.c", "a.d"])


@examples(150)
@given(st.dictionaries(names, values, max_size=5), st.sampled_from(["# Kiln\n", "Hard break  \n"]))
@example({"metadata.since": Bare("2026-12-21"), "name": "x", "metadata.type": Bare("7")}, "x\n")
def test_a_new_file_is_what_setting_each_field_gives(fields, body):
    doc = Document("kiln.md", body.encode())
    for name, value in fields.items():
        doc = set_field(doc, name, value)
    assert new_file_text(fields, body, blank_line=False) == doc.text


def test_a_blank_line_parts_the_frontmatter_from_the_body():
    fields = {"name": "no", "metadata.type": "user", "tags": ["a", "b"], "on": Bare("2026-12-21")}
    assert new_file_text(fields, "# Kiln\n") == (
        '---\nname: "no"\nmetadata:\n  type: user\ntags: [a, b]\n"on": 2026-12-21\n---\n\n# Kiln\n'
    )
