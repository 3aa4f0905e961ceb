"""Downloads as a course's systems make them."""

import io
import zipfile
from pathlib import Path


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A zip's bytes. A value that is a dict becomes a zip in it."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, zipped(content) if isinstance(content, dict) else content)
    return data.getvalue()


def save_zip(name, files):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(zipped(files))
    return name


def save_folder(name, files):
    for file, content in files.items():
        path = Path(name, file)
        path.parent.mkdir(parents=True, exist_ok=True)
        content = zipped(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def moodle(name, id, file="bot.py"):
    return f"{name}_{id}_assignsubmission_file/{file}"
