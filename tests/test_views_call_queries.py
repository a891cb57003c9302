"""Views and routes call a query or an action, so that a page and its route share each read rule."""

import ast
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "skills_app"
QUERYING = {
    *("objects", "_default_manager", "_base_manager", "get_object_or_404", "get_list_or_404"),
    *("filter", "exclude", "order_by", "distinct", "annotate", "aggregate", "earliest", "in_bulk"),
    *("select_related", "prefetch_related", "defer", "only", "values_list"),
}
# It cuts a page out of whichever query it is given, and knows no model.
PAGING = SOURCE / "api/paging.py"


def queries_in(code):
    return [
        (node.lineno, name)
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Attribute | ast.alias)
        and (name := node.attr if isinstance(node, ast.Attribute) else node.name) in QUERYING
    ]


def test_no_view_or_route_queries_a_model():
    assert queries_in("change.runs.filter(done=0)") == [(1, "filter")]
    files = {*SOURCE.glob("web/views/**/*.py"), *SOURCE.glob("api/**/*.py")}
    files.remove(PAGING)
    found = [
        f"{file.relative_to(SOURCE)}:{line} {name}"
        for file in sorted(files)
        for line, name in queries_in(file.read_text("utf-8"))
    ]
    assert found == []
