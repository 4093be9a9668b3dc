"""New files as a patch for `git apply`."""

from collections.abc import Mapping

from reviews.engine.change import split_lines


def patch_of(files: Mapping[str, str]) -> str:
    """The paths have passed the safety review, so none needs quoting."""
    return "".join(_new_file(path, split_lines(code)) for path, code in files.items())


def _new_file(path: str, lines: list[str]) -> str:
    end = "\t" if " " in path else ""
    header = f"diff --git a/{path} b/{path}\nnew file mode 100644\n--- /dev/null\n+++ b/{path}{end}\n"
    return header + f"@@ -0,0 +1,{len(lines)} @@\n" + "".join(f"+{line}\n" for line in lines)
