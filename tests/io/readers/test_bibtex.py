import pytest


def test_read_bibtex_uses_title_without_abstract(read_file):
    table = read_file("a.bib", "@book{k, title={Bees}, publisher={Hive and Sons}}")
    assert table.texts == ["Bees"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        (
            r"M{\"u}ller \& Fran\c{c}ois: 50% or 5\% of $\alpha$ cells",
            "Müller & François: 50% or 5% of $α$ cells",
        ),
        (r"Fran{\c c}ais, \v Skoda, Mart\'\i n, Stra\ss e", "Français, Škoda, Martín, Straße"),
        (r"p {\textless} 5 {\textgreater} {\em a}\textunderscore{}b \url{c}", "p < 5 > a_b c"),
        (r"{N}-\{2-ethyl\}amine", "N-{2-ethyl}amine"),
    ],
)
def test_read_bibtex_decodes_latex(read_file, title, expected):
    assert read_file("a.bib", "@book{k, title={" + title + "}}").texts == [expected]


@pytest.mark.parametrize(
    ("content", "match"),
    [
        ("@book{a, title={A}} B},\n year={1}}", "line 1"),
        ("@book{a, title={A}}\n@book{b, title={B{}\n@book{c, title={C}}", "line 2"),
    ],
)
def test_read_bibtex_raises_on_unbalanced_brace(assert_read_error, content, match):
    assert_read_error("a.bib", content, match)


def test_read_bibtex_concatenates_literals_and_macros(read_file):
    content = (
        '@string{a = "Bees"}\n@string{b = A # { in }}\n@book{k, title = b # "C# {"}" # 12 # { # 3}}'
    )
    assert read_file("a.bib", content).texts == ['Bees in C# "12 # 3']


def test_read_bibtex_limits_macro_expansion(assert_read_error):
    macros = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(25))
    assert_read_error("a.bib", macros + "@book{k, title = m25}", "expanded @string macros")


@pytest.mark.parametrize("title", [" a b ", "a  b", "a\n\tb", "a\xa0b", "{a} {} b"])
def test_read_bibtex_collapses_whitespace(read_file, title):
    assert read_file("a.bib", "@book{k, title={" + title + "}}").texts == ["a b"]
