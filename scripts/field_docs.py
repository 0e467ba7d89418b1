"""The descriptions of a dataclass's fields, for the schemas and the reference."""

import ast
import inspect
import itertools


def field_docs(kind: type) -> dict[str, str]:
    """The strings that follow the fields in a class's body."""
    body = ast.parse(inspect.getsource(kind)).body[0].body
    return {
        field.target.id: " ".join(after.value.value.split())
        for field, after in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }
