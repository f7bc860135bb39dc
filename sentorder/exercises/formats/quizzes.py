"""Questions for a learning platform: Moodle XML, and a QTI 2.1 package."""

import io
from dataclasses import replace
from hashlib import sha256
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sentorder.exercises.formats.rendering import render
from sentorder.exercises.worksheet import Exercise, Worksheet


def moodle(sheet: Worksheet) -> bytes:
    return render("moodle.xml", sheet=_without_twins(sheet))


def qti(sheet: Worksheet) -> bytes:
    sheet = _without_twins(sheet)
    # Platforms take a known identifier for a new edition of the same question.
    package = f"sentorder-{sha256(repr(sheet).encode()).hexdigest()[:12]}"
    items = [f"{package}-{number}" for number in range(1, len(sheet.exercises) + 1)]
    files = {
        "imsmanifest.xml": render("qti_manifest.xml", package=package, items=items),
        "test.xml": render("qti_test.xml", sheet=sheet, package=package, items=items),
    }
    for number, (item, puzzle) in enumerate(zip(items, sheet.puzzles[0], strict=True), start=1):
        files[f"{item}.xml"] = render("qti_item.xml", sheet=sheet, item=item, number=number, puzzle=puzzle)
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return stream.getvalue()


def _without_twins(sheet: Worksheet) -> Worksheet:
    """Platforms would mark two equal sentences wrong if swapped, so each repeat is given."""

    def repeats(exercise: Exercise) -> list[int]:
        texts = [exercise.wordings[place] for place in exercise.free]
        return [place for index, place in enumerate(exercise.free) if texts[index] in texts[:index]]

    return replace(sheet, exercises=[exercise.giving(*repeats(exercise)) for exercise in sheet.exercises], versions=1)
