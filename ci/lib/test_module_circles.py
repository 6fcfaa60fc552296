"""Shows that the check for circles fails where it should, and only there."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).with_name("module_circles.py").resolve()
CRATE = {"lib.rs": "mod low;\nmod high;\npub use high::Thing;\n", "high.rs": "use crate::low::Part;\n"}


def check(files: dict[str, str]) -> tuple[int, str]:
    """The script's status and complaint for a crate in which `high` uses `low`."""
    with tempfile.TemporaryDirectory() as root:
        Path(root, "Cargo.toml").write_text('[workspace]\nmembers = ["one"]\n')
        for name, code in (CRATE | files).items():
            file = Path(root, "one/src", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code)
        run = subprocess.run([sys.executable, SCRIPT], cwd=root, capture_output=True, text=True, check=False)
    return run.returncode, run.stderr


class Circles(unittest.TestCase):
    def test_each_way_back_is_a_circle(self) -> None:
        for name, code in [
            ("low.rs", "use crate::high::Thing;"),
            ("low.rs", "use crate::Thing;"),
            ("low.rs", "fn f() { super::high::g() }"),
            ("low.rs", "use crate::{low::{A, B}, high};"),
            ("low/inner.rs", "use super::super::high;"),
        ]:
            with self.subTest(code):
                status, complaint = check({name: code})
                self.assertEqual(status, 1)
                self.assertIn("low uses high", complaint)

    def test_comments_tests_and_a_modules_own_names_are_none(self) -> None:
        for name, code in [
            ("low.rs", "/// See [`crate::high`]."),
            ("low.rs", "#[cfg(test)]\nmod tests {\n    use crate::high;\n}"),
            ("low/inner.rs", "use super::high;"),
        ]:
            with self.subTest(code):
                self.assertEqual(check({name: code}), (0, ""))


if __name__ == "__main__":
    unittest.main()
