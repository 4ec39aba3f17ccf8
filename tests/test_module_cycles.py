"""The CI check for import cycles, on small constructed crates."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / ".ci" / "check_module_cycles.py"
# `b` depends on `a`, so any dependency of `a` on `b` closes a cycle.
BASE_FILES = {
    "lib.rs": "mod a; mod b; pub use b::{B, B as Renamed}; pub use b::*;",
    "a.rs": "pub struct A;",
    "b.rs": """use crate::a::A; pub struct B(A); pub const fn make() {} generate!(Generated);
        #[macro_export] macro_rules! bail { () => {} }""",
}


def run_check(crate: Path, files: dict[str, str]) -> subprocess.CompletedProcess[str]:
    for name, source in files.items():
        path = crate / "src" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")
    return subprocess.run([sys.executable, SCRIPT, crate], capture_output=True, text=True)


@pytest.mark.parametrize(
    "source",
    [
        "use crate::b::B;",
        "use super::b::B as _;",
        "use crate::{a::{self}, b::{B,},};",
        "use crate::b::{self as other}; fn f() { other::make() }",
        "use crate::B;",
        "use crate::Renamed;",
        "use crate::make;",
        "use crate::b::Generated;",
        "use crate::bail;",
        "use super::*; fn f(_: B) {}",
        "fn f() { crate::b::make::<u8>() }",
        "fn f() { let _ = 0..super::B::LENGTH; }",
        "fn f() { use crate::B; }",
        "pub use crate::b::B; fn f(_: B) {}",
        "macro_rules! m { () => { $crate::B } }",
        "fn f<'a>(_: &'a crate::B, _: &'a u8) -> impl Sized + use<'a> {}",
        "const C: [char; 2] = ['\"', '\\'']; use crate::B; const S: &str = \"\";",
        "#[cfg(test)] mod tests { fn f() { '{'; } } use crate::B;",
    ],
)
def test_dependency_closes_a_cycle(tmp_path: Path, source: str) -> None:
    result = run_check(tmp_path, BASE_FILES | {"a.rs": f"pub struct A; {source}"})
    assert (result.returncode, result.stderr) == (1, "")
    assert "import cycle between 2 modules:\n  crate::a -> crate::b (" in result.stdout


@pytest.mark.parametrize(
    "source",
    [
        "",
        "/// [`crate::B`]\nfn f() {}",
        "/* /* nested */ use crate::B; */",
        'const S: &str = "\\" crate::B";',
        'const S: &str = r#"" crate::B "#;',
        "#[cfg(test)] mod tests { use crate::B; fn f() { crate::make() } }",
        "#[cfg(test)] mod tests;",
        "pub use crate::b::B;",
        "pub(crate) use crate::b::B;",
        "use other_crate::b::B;",
        "use super::*; fn f(x: X) { x.make() }",
    ],
)
def test_other_mentions_are_not_dependencies(tmp_path: Path, source: str) -> None:
    result = run_check(tmp_path, BASE_FILES | {"a.rs": f"pub struct A; {source}"})
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_each_cycle_is_reported_with_its_edges(tmp_path: Path) -> None:
    files = {
        "lib.rs": "mod p; mod x { fn f() { crate::y::g() } } mod y { fn g() { super::x::f() } }",
        "p/mod.rs": "mod child; pub struct Parent; fn f() { self::child::run() }",
        "p/child.rs": "use super::Parent; pub fn run() {}",
    }
    assert run_check(tmp_path, files).stdout.replace(f"{tmp_path}/", "").splitlines() == [
        "src/lib.rs: import cycle between 2 modules:",
        "  crate::p -> crate::p::child (self::child::run)",
        "  crate::p::child -> crate::p (super::Parent)",
        "src/lib.rs: import cycle between 2 modules:",
        "  crate::x -> crate::y (crate::y::g)",
        "  crate::y -> crate::x (super::x::f)",
    ]


def test_directory_without_a_crate_is_an_error(tmp_path: Path) -> None:
    result = run_check(tmp_path, {})
    assert result.returncode == 1
    assert "expected src/lib.rs or src/main.rs" in result.stderr
