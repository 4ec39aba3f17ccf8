"""Reads result directories for comparison."""


def read_files(directory):
    """Returns the bytes of every file in a result directory, by relative path."""
    contents = {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*.*")}
    assert any(path.suffix == ".csv" for path in contents)
    return contents
