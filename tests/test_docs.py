"""The docs' Python examples run as they stand, and their links lead somewhere."""

import re
from pathlib import Path

import docx
import pytest
from texts import BAKING, ESSAY, GARDEN

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "assets" / "models" / "README.md"]
TEXTS = {page: page.read_text("utf-8") for page in sorted(PAGES)}


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=page.stem)
        for page, text in TEXTS.items()
        for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    ],
)
def test_an_example_runs(code, orderer, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("sentorder.Orderer", lambda: orderer, raising=False)
    monkeypatch.chdir(tmp_path)
    Path("stories.csv").write_text("\n".join("\t".join(story) for story in (BAKING, GARDEN)))
    essay = docx.Document()
    essay.add_paragraph(ESSAY[0])
    essay.save("essay.docx")
    exec(code, {})
    assert bool(capsys.readouterr().out) == ("print(" in code)


def test_every_link_leads_to_a_file_and_a_heading():
    def headings(page):
        titles = re.findall(r"^#+ (.*)", TEXTS[page], re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    for page, text in TEXTS.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists() and (not anchor or anchor in headings(target)), f"{page.name}: {file}#{anchor}"
