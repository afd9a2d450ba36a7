"""What is done inside a kernel before a submission runs."""

from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from course_tools.grading.cell import prepare_kernel


def prepare() -> None:
    """Also let a cell go on after a statement fails, as `import google.colab` does here."""
    prepare_kernel()
    shell = InteractiveShell.instance()
    run_statement = shell.run_code

    async def run_and_go_on(code: Any, result: Any = None, **settings: Any) -> bool:
        failed = await run_statement(code, result, **settings)
        return bool(failed) and isinstance(getattr(result, "error_in_exec", None), SystemExit)

    shell.run_code = run_and_go_on  # type: ignore[method-assign,assignment]
    shell.InteractiveTB.set_mode("Minimal")  # a traceback takes longer than most answers
