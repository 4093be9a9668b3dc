"""What a failing disk or a killed git does to a mirror. Each takes the folder, and a file as COMMIT:PATH."""

import shutil
import subprocess


def _rewrite(path, change):
    content = path.read_bytes()
    path.unlink()
    path.write_bytes(change(content))


def _object_file(mirror, name):
    blob = subprocess.run(["git", "-C", mirror, "rev-parse", name], capture_output=True, text=True).stdout
    return mirror / "objects" / blob[:2] / blob[2:].strip()


def _garble(files):
    for path in files:
        _rewrite(path, lambda content: content[: len(content) // 2].ljust(len(content), b"\xff"))


def _garble_a_pack(mirror, name):
    subprocess.run(["git", "-C", mirror, "repack", "-adq"], check=True)
    _garble(mirror.glob("objects/pack/*.pack"))


def _leave_locks(mirror, name):
    for path in (
        mirror / "HEAD",
        mirror / "packed-refs",
        *filter(lambda p: p.is_file(), mirror.glob("refs/**/*")),
    ):
        path.with_name(f"{path.name}.lock").touch()
    (mirror / "objects/pack/tmp_pack_half").touch()


DAMAGE = {
    "garbled objects": lambda mirror, name: _garble(mirror.glob("objects/??/*")),
    "a garbled pack": _garble_a_pack,
    "a lost file": lambda mirror, name: _object_file(mirror, name).unlink(),
    "an emptied file": lambda mirror, name: _rewrite(_object_file(mirror, name), lambda content: b""),
    "no objects": lambda mirror, name: shutil.rmtree(mirror / "objects"),
    "an empty HEAD": lambda mirror, name: (mirror / "HEAD").write_text(""),
    "a garbled config": lambda mirror, name: (mirror / "config").write_text("[\0"),
    "emptied refs": lambda mirror, name: [p.write_text("") for p in mirror.glob("refs/**/*") if p.is_file()],
    "locks": _leave_locks,
}
