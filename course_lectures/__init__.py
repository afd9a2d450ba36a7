"""The lectures, one folder each. `common` holds what two of them share."""

from course_checker.course import COURSE

if COURSE:  # an instructor's own lectures are found first
    __path__.insert(0, str(COURSE / __name__))
