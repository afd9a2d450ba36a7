"""Assignments for nbgrader: handing out, collecting, grading, and returning the marks."""
