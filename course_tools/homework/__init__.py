"""Homework with a paper for each student, marked from keys that never leave the class folder.

`questions` reads what the instructor wrote, `keys` draws and stores each student's problems,
`papers` makes the notebooks, and `release` is the command. In a student's kernel, `cell` records
each answer as data. `marking` and `verdicts` judge that data later, in the instructor's process.
"""
