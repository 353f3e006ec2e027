import pytest
from sample_files import RIS


def test_read_tagged_raises_on_field_outside_record(assert_read_error):
    assert_read_error("a.ris", RIS.replace("TY  - BOOK\n", ""), "1 TI line outside any record")


def test_read_tagged_raises_on_unknown_dialect(assert_read_error):
    assert_read_error("a.ris", "One\nTwo\n", "a.ris does not start with a record")


def test_read_tagged_raises_on_missing_text_fields(assert_read_error):
    assert_read_error("a.txt", "TY  - JOUR\nAU  - Ash, A\nER  -\n", "no RIS record has a title")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_read_tagged_joins_continuation_lines_and_repeated_tags(read_file, newline):
    content = "PMID- 1\nAB  - Bees \n\n      fly.\nAU  - Ash\n  Jr\nTI  - Hives\nAU  - Oak\nPMID-2"
    table = read_file("a.nbib", content.replace("\n", newline))
    assert table.column_names == ["TI", "AB", "PMID", "AU"]
    assert table.rows == [["Hives", "Bees fly.", "1", "Ash\nJr\nOak"], [None, None, "PMID-2", None]]


def test_read_tagged_keeps_untagged_line_out_of_previous_field(read_file):
    content = "TY  - JOUR\nTI  - Bees\nER  -\nTY  - JOUR\nuntagged\nTI  - Ants\nER  -\n"
    assert read_file("a.ris", content).texts == ["Bees", "Ants"]


def test_read_tagged_raises_on_field_before_first_record(assert_read_error):
    assert_read_error("a.ris", f"AB  - Bees\n{RIS}", "1 AB line outside any record")
