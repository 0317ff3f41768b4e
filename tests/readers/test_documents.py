import contextlib
import json
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.errors import Refused
from ledger.readers.documents import parse_yaml, read_document, read_documents
from ledger.readers.source import Source


def read(text, name="-"):
    return [(document.line, document.value) for document in read_documents(Source(name, text.encode()))]


def problem(text, name="-"):
    with pytest.raises(Refused) as caught:
        read(text, name)
    assert caught.value.problems[0].file == name
    return caught.value.problems[0]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('{"a": 1}\n\n{"a": 2}\n', (1, 3)),
        ('[\n {"a": 1},\n {\n  "a": 2\n }\n]', (2, 3)),
        ('{\n "a": 1\n}\n{\n "a": 2\n}', (1, 4)),
        ("# two\n- a: 1\n\n- a: 2\n", (2, 4)),
        ("---\na: 1\n---\n---\n- a: 2\n---\n", (2, 5)),
        ("[{a: 1}, {a: 2}]", (1, 1)),
    ],
)
def test_each_form_gives_payloads_with_their_lines(text, lines, newline):
    assert read(text.replace("\n", newline)) == [(lines[0], {"a": 1}), (lines[1], {"a": 2})]


@pytest.mark.parametrize("template", ['{"a": %s}', "a: %s"])
@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[("7", 7), ("-7", -7), ("0.85", 0.85), ("1.0", 1.0), ("true", True), ("null", None), ('"7"', "7")],
        *[(text, text) for text in ("15.10", "0.80", "1e3", "1e999", "-0", "0.10000000000000000001")],
        pytest.param("9" * 5000, "9" * 5000, id="huge"),
    ],
)
def test_a_number_stays_text_unless_it_prints_back_as_typed(template, typed, value):
    [(_, payload)] = read(template % typed)
    assert (payload["a"], type(payload["a"])) == (value, type(value))


@pytest.mark.parametrize(
    "typed",
    [
        "no",
        "yes",
        "on",
        "007",
        "0x1F",
        "1_000",
        "1:30",
        "2026-04-17",
        "2026-04-17T10:00:00Z",
        ".inf",
        "nan",
        "=",
    ],
)
@pytest.mark.parametrize("directive", ["", "%YAML 1.1\n---\n"])
def test_yaml_guesses_nothing(directive, typed):
    assert parse_yaml(f"{directive}a: {typed}", "f") == {"a": typed}


def test_keys_are_the_text_that_was_typed():
    assert list(parse_yaml("1: a\n15.10: b\nTrue: c\nnull: d", "f")) == ["1", "15.10", "True", "null"]


@pytest.mark.parametrize("name", ["f.json", "f.yaml"])
def test_text_is_composed_after_its_escapes_are_read(name):
    text = '{"e\u0301": ["e\\u0301", "\\ud83d\\ude00", "\\n\u0303"]}'
    assert read(text, name) == [(1, {"é": ["é", "😀", "\n\u0303"]})]


def test_aliases_are_copies_and_merges_yield_to_own_keys():
    value = parse_yaml("a: &a {x: [1], y: 1}\nb: &b {x: 0, z: 3}\nc: {<<: [*a, *b], y: 2}", "f")
    assert value["c"] == {"x": [1], "y": 2, "z": 3}
    assert value["c"]["x"] is not value["a"]["x"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: 1\nb: 2\na: 3", 3, "twice"),
        ("1: a\n'1': b", 2, "twice"),
        ('{"a": 1}\n{"b": {"a": 1, "a": 2}}', 2, "twice"),
        ('{"é": 1, "e\u0301": 2}', 1, "twice"),
        ('{"a": 1}\n{"a": NaN}', 2, "finite"),
        ('{"a": -Infinity}', 1, "finite"),
        ('{"a": "\\ud800"}', 1, "surrogate"),
        ('a: 1\nb: "\\udc00"', 2, "surrogate"),
        ("a: 1\nb: !!python/name:len", 2, "tag"),
        ("!mine\n- a: 1", 1, "tag"),
        ("a: *important*", 1, "alias"),
        ("a: &a [*a]", 1, "alias"),
        ("a: {{ name }}", 1, "key"),
        ("a: 1\nb: c: d", 2, "not valid YAML"),
        ("a: 1\nb: \x07", 2, "U+0007"),
        ('a: "\\UFFFFFFFF"', 1, "not valid YAML"),
        ('{"p": 0,8}', 1, "not valid JSON"),
        ('{"a": 1}\n{"a": tru}\n{"a": 3}', 2, "not valid JSON"),
        ('{"a": 1}\n{"a": 2\n{"a": 3}', 2, "line ends"),
        ('{"a":\n{"a": 2}\n{"a": 3}', 1, "line ends"),
        ('{"a": 1}\n{"a": 2\n\n', 2, "line ends"),
        ('{\n "a": 1\n "b": 2\n}', 3, "not valid JSON"),
        ('[{"a": 1}\n{"a": 2}]', 2, "not valid JSON"),
        ('[{"a": 1},\n]', 2, "not valid JSON"),
        ('[{"a": 1}', 1, "not valid JSON"),
        (" \n", None, "empty"),
    ],
)
def test_a_fault_is_refused_with_its_line(text, line, cause):
    found = problem(text)
    assert found.line == line
    assert cause in found.reason


@pytest.mark.parametrize("name", ["f.json", "f.yaml"])
def test_nesting_is_limited_alike(name):
    assert read("[" * 64 + "]" * 64, name)
    assert "64 levels" in problem("[" * 65 + "]" * 65, name).reason
    assert "64 levels" in problem('{"a": ' * 100_000, name).reason


def test_aliases_cannot_multiply_or_deepen_a_file():
    doubling = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    deepening = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(80))
    long_text = f"a: &a {'x' * 20_000}\nb: [{'*a,' * 600}]"
    assert "aliases" in problem(doubling).reason
    assert "aliases" in problem(long_text).reason
    assert "64 levels" in problem(deepening).reason


def test_oversized_yaml_is_refused():
    assert "8 MiB" in problem("a: " + "x" * 2**23).reason


def test_a_single_document_is_not_flattened_and_must_be_alone():
    assert read_document(Source("f", b"- 1\n- 2")) == [1, 2]
    assert parse_yaml("# nothing", "f") is None
    with pytest.raises(Refused, match="line 3: must hold one document"):
        read_document(Source("f", b"a: 1\n---\na: 2"))
    with pytest.raises(Refused, match="empty"):
        read_document(Source("f", b"# nothing"))


def test_json_and_csv_import_no_heavy_parser():
    code = """
import sys
from ledger.readers import documents, source, tables
documents.read_documents(source.Source("-", b'{"a": 1}'))
tables.read_table(source.Source("-", b"a,b"), ["a"])
print([name for name in ("ruamel.yaml", "openpyxl") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code]) == b"[]\n"


texts = st.text(max_size=8).map(lambda text: unicodedata.normalize("NFC", text))
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)
fragments = st.sampled_from(
    [
        *"{}[],:\"'\\\n\t -?#|>&*!%a1é",
        ": ",
        "- ",
        "&a ",
        "*a",
        "<<: ",
        "---\n",
        "\\u",
        "d800",
        "%YAML 1.",
        "!!",
    ]
)


@given(values)
def test_what_json_writes_reads_back_as_json_and_as_yaml(value):
    content = json.dumps({"a": value}).encode()
    for name in ("f.json", "f.yaml"):
        assert json.dumps(read_document(Source(name, content))).encode() == content


@given(st.lists(fragments, max_size=20).map("".join))
def test_any_text_gives_plain_values_or_a_refusal(text):
    for name in ("f.json", "f.yaml"):
        with contextlib.suppress(Refused):
            json.dumps(read(text, name), allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    "text", ["a: START the #3 hitter", "a: #3 hitter", "a: SIT #3", "- see the #hashtag"]
)
def test_yaml_never_cuts_text_off_at_a_hash(text):
    with pytest.raises(Refused, match="cut off at #"):
        read_documents(Source("in.yaml", text.encode()))


def test_a_yaml_comment_is_still_a_comment():
    text = "a: two words # note\nb: word #note\nc: 0.5 #1\nd: '#3 é' #1\n#2\ne: #note\n  - x"
    expected = {"a": "two words", "b": "word", "c": 0.5, "d": "#3 é", "e": ["x"]}
    assert read_document(Source("in.yaml", text.encode())) == expected


def test_json_that_would_not_fit_in_memory_is_refused_unread():
    assert "more than 2,097,152 objects and lists" in problem('{"a": [' + "{}," * 2**21 + "{}]}").reason
