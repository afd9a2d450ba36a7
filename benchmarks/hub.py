"""What Run All costs a student's kernel, for the sizes in docs/hub.md. For Linux.

python -m benchmarks.hub [LECTURE ...]
"""

import sys

from nbformat import v4

from course_checker.extras import missing_for
from course_tools.enclosures import enclosures
from course_tools.execute import execute
from course_tools.lectures import find_lectures
from course_tools.source import read_source

# A new process inherits its parent's peak in `ru_maxrss`, but not in /proc.
USED = r"""import pathlib, re, time
_peak = re.search(r"VmHWM:\s*(\d+)", pathlib.Path("/proc/self/status").read_text())[1]
print(f"{int(_peak) / 1024:.0f} | {time.process_time():.0f}", end="")"""


def main() -> None:
    print("| Lecture, solved | Peak memory, MB | Processor time, s |\n|---|--:|--:|")
    for lecture in find_lectures(sys.argv[1:]):
        if missing_for(lecture.source):
            continue
        notebook = read_source(lecture, solutions=True)
        cells = [cell for cell in notebook.cells if "claim" not in cell.metadata.get("tags", [])]
        notebook.cells = [*cells, v4.new_code_cell(USED)]
        execute(notebook, enclosures(lecture, cells))
        print(f"| {lecture.name} | {notebook.cells[-1].outputs[0].text} |", flush=True)


if __name__ == "__main__":
    main()
