"""Try every solution as a student's answer. Print those that cannot be marked here, as JSON."""

import json

from course_checker.catalogue import Catalogue
from course_checker.cells import find_cell
from course_tools.publish.answering.inside.kernel import cells_of, run


def main() -> None:
    lectures = dict.fromkeys(text.parent.name for text in Catalogue().text_of.values())
    failed = {}
    for lecture in lectures:
        cells = {name: find_cell(name) for name, _ in cells_of(lecture) if name}
        solved = {name: cell.solved for name, cell in cells.items() if cell}
        for name in solved:
            outcome = run(lecture, name, solved)
            if not outcome.result:
                failed[name] = {"package": outcome.missing, "said": str(outcome.result)}
    print(json.dumps(failed))


if __name__ == "__main__":
    main()
