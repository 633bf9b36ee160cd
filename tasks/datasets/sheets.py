"""Questions as a workbook, as CSV and as tasks for Label Studio."""

import csv
import json
import re
from collections.abc import Sequence
from math import ceil
from pathlib import Path

from sensemill.tasks.datasets.questions import COLUMNS

Questions = Sequence[dict[str, str]]

INSTRUCTION = (
    "Which sense does the word in [[double brackets]] have? Write its number in the column sense, "
    "or 0 if none fits. Leave the cell empty if you cannot tell."
)
LABEL_STUDIO_INTERFACE = """\
<View>
  <Header value="Which sense does the word in double brackets have?"/>
  <Text name="use" value="$text"/>
  <Choices name="sense" toName="use" value="$options" choice="single-radio" required="true"/>
</View>
"""
_WIDTHS = {"word": 16, "text": 80, "choices": 70, "sense": 10, "comment": 24, "item": 30, "sense_ids": 30}
_LINE_POINTS, _MOST_POINTS = 15, 409
# What a spreadsheet would take for a formula, a number, a date or a truth value, and the escape itself.
_NOT_TEXT = re.compile(r"(?i)[=+\-@#']|(?:\d[^=\[]{0,30}|true|false|wahr|falsch)$")


def write_workbook(questions: Questions, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "sample", "A3"
    sheet.append([INSTRUCTION])
    sheet.append(COLUMNS)
    for cell in sheet[2]:
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = _WIDTHS[cell.value]
    wrapped, to_fill = Alignment(wrap_text=True, vertical="top"), PatternFill("solid", fgColor="FFF8DC")
    for row, question in enumerate(questions, 3):
        for column, name in enumerate(COLUMNS, 1):
            cell = sheet.cell(row, column, question[name] or None)
            cell.alignment, cell.number_format = wrapped, "@"
            if question[name]:
                cell.data_type = "s"  # Or openpyxl makes a formula of "=...".
            if name == "sense":
                cell.fill = to_fill
        lines = max(_lines(question[name], _WIDTHS[name]) for name in ("text", "choices"))
        sheet.row_dimensions[row].height = min(_MOST_POINTS, _LINE_POINTS * (lines + 1))
    book.save(path)


def write_csv(questions: Questions, path: Path) -> None:
    # The byte-order mark tells Excel that this is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(COLUMNS)
        writer.writerows([_escaped(question[name]) for name in COLUMNS] for question in questions)


def write_tasks(questions: Questions, path: Path) -> None:
    tasks = []
    for question in questions:
        shown = {name: cell for name, cell in question.items() if name not in ("sense", "comment")}
        options = [{"value": line} for line in question["choices"].split("\n")]
        tasks.append({"data": {**shown, "options": options}})
    path.write_text(json.dumps(tasks, ensure_ascii=False, indent=1), encoding="utf-8")


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell, 1) else cell


def _escaped(cell: str) -> str:
    return "'" + cell if _NOT_TEXT.match(cell) else cell


def _lines(cell: str, width: int) -> int:
    return sum(ceil(len(line) / width) for line in cell.split("\n"))


WRITERS = {".xlsx": write_workbook, ".csv": write_csv, ".json": write_tasks}
