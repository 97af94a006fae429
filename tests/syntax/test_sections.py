from homein.syntax import parse


def sections(text, language):
    return [(found.name, found.start, found.end) for found in parse(text, language).definitions]


def test_markdown_headings_outside_code_and_front_matter_are_sections():
    text = "---\ntitle: x\n---\n# Guide\nIntro\n```sh\n# comment\n```\n\nUse C#\n------\nText\n# End #\n"
    assert sections(text, "markdown") == [("Guide", 4, 12), ("Use C#", 10, 12), ("End", 13, 13)]


def test_rst_sections_nest_by_adornment_and_start_at_their_label():
    text = "=====\nGuide\n=====\n\nIntro\n\n.. _use:\n\nUse\n===\n\nText\n\n----\n\nMore\n====\n"
    assert sections(text, "rst") == [("Guide", 1, 17), ("Use", 7, 14), ("More", 16, 17)]


def test_text_without_titles_is_windows():
    assert [chunk.kind for chunk in parse("Some words.\n\nMore words.\n", "rst").chunks] == ["text"]


def test_a_bare_heading_joins_its_first_subsection():
    assert parse("# A\n\n## B\ntext\n", "markdown").chunks == ((1, 4, "section", 1, False),)


def test_a_long_section_is_cut_between_paragraphs():
    chunks = parse("# A\n\n" + ("Several words on a line of prose.\n" * 5 + "\n") * 30, "markdown").chunks
    assert len(chunks) > 2
    assert all(chunk.partial and chunk.owner == 0 and chunk.end % 6 == 1 for chunk in chunks)
