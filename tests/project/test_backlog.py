from migrator.project.model import Entry, Kind
from migrator.project.run.file_order import Backlog, in_working_order


def entries(*paths):
    return [Entry(path, Kind.PYTHON) for path in paths]


def test_the_tests_of_a_folder_come_before_its_other_files():
    ordered = in_working_order(entries("a/x.py", "a/x_test.py", "b/test_y.py", "b/a.py"))
    assert ordered == entries("a/x_test.py", "a/x.py", "b/test_y.py", "b/a.py")


def test_a_parsed_file_goes_first_and_only_once():
    backlog = Backlog(entries("a", "b", "c"), bytearray(3))
    assert [backlog.take(["elsewhere", "c"]) for _ in range(4)] == [*entries("c", "a", "b"), None]


def test_a_process_that_has_finished_its_part_helps_another():
    files, taken = entries("a", "b", "c", "d"), bytearray(4)
    one, other = Backlog(files, taken), Backlog(files, taken, start=2)
    turns = [one, other, other, other, one]
    assert [each.take([]) for each in turns] == [*entries("a", "c", "d", "b"), None]
