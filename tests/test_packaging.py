import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_the_whole_package_and_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    files = [path for path in (ROOT / "iconoid").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert {path.relative_to(ROOT).as_posix() for path in files} <= packed

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "ICONOID_DATA_DIR": str(tmp_path / "data")}

    def output(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert str(tmp_path / "site") in output("-c", "import iconoid; print(iconoid.__file__)")
    assert output("-m", "iconoid", "keys", "create", "--scope", "admin").startswith("iconoid_")
