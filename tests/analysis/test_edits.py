"""Edits compose, and keep the layout of what they do not change."""

import ast

import pytest
from driver import options_of, project_of

from migrator.codemod.speller import Speller
from migrator.planning.dialect import Dialect
from migrator.rules.base import File
from migrator.source.calls import arguments_of, rewrite_call
from migrator.source.edits import Edit, Symbol, replace
from migrator.source.render import render
from migrator.source.source import Span
from migrator.source.statements import remove_statement, wrap_statements


def edited(text, make_edits):
    project = project_of()
    module = project.parse("a.py", text)
    speller = Speller(File(module, project, options_of(), Dialect.TF1, notebook=False))
    edits = make_edits(module, module.source)
    first = render(module.source, edits, speller, module.multiline_strings).text
    additions = [edit for _, edit in speller.additions(edits, first)]
    return render(module.source, additions + edits, speller, module.multiline_strings).text


def rename_x(module, source):
    return [replace(source, name, "y") for name in module.nodes(ast.Name) if name.id == "x"]


@pytest.mark.parametrize(
    "text",
    ['f("é€", x)\n', 'f"""é\n  {x} {{ {1:>{x}}"""\n', "a\r\nb\rx\n", "\fx\n", "(a\n,x)"],
)
def test_positions_are_right(text):
    assert edited(text, rename_x) == text.replace("x", "y")


def test_edits_apply_inside_moved_arguments():
    def swap(module, source):
        call = module.nodes(ast.Call)[0]
        return [
            rewrite_call(source, call, arguments_of(source, call)[::-1]),
            *rename_x(module, source),
        ]

    assert edited("f(x + 1,\n  (b))\n", swap) == "f((b),\n  y + 1)\n"


def test_comment_of_a_removed_argument_is_kept():
    def drop_first(module, source):
        call = module.nodes(ast.Call)[0]
        return [rewrite_call(source, call, arguments_of(source, call)[1:])]

    assert edited("f(a,  # why\n  b)\n", drop_first) == "f(  # why\n    b)\n"


def test_indenting_spares_strings_and_follows_line_ends():
    def wrap(module, source):
        return [wrap_statements(source, *module.tree.body, ["with c:"])]

    text = 'a = """1\r\n2"""\r\n\r\nb = [\r\n  3]\r\n'
    assert edited(text, wrap) == 'with c:\r\n    a = """1\r\n2"""\r\n\r\n    b = [\r\n      3]\r\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [("x; b\n", "b\n"), ("x  # why\nb\n", "# why\nb\n"), ("x\nb", "b")],
)
def test_removing_a_statement(text, expected):
    assert edited(text, lambda m, s: [remove_statement(s, m.tree.body[0])]) == expected


def test_a_new_import_takes_a_free_name():
    def use_tensorflow(module, source):
        x = module.nodes(ast.Name)[-1]
        return [replace(source, x, Symbol("tensorflow", "add", x))]

    text = '"""Doc."""\ntf = 1\nx\n'
    assert (
        edited(text, use_tensorflow)
        == '"""Doc."""\n\nimport tensorflow\n\ntf = 1\ntensorflow.add\n'
    )


def test_crossing_edits_are_refused():
    with pytest.raises(ValueError, match="overlap at line 1"):
        edited("abc\n", lambda m, s: [Edit(Span(0, 2), ["x"]), Edit(Span(1, 3), ["y"])])


@pytest.mark.parametrize(
    ("text", "expected"),
    [('f"{x}", x\n', 'f"{\'a\'}", "a"\n'), ("x, f'{x}'\n", '"a", f\'{"a"}\'\n')],
)
def test_a_string_written_into_an_f_string_takes_the_other_quotes(text, expected):
    def write_string(module, source):
        return [replace(source, name, '"a"') for name in module.nodes(ast.Name)]

    assert edited(text, write_string) == expected
