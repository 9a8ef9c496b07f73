import json


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path):
    return json.loads(path.read_bytes())


def snapshot(folder, *, backups=False):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if backups or path.suffix != ".bak"}


def agent(remory, name):
    return next((each for each in remory.json("agents", "list")["agents"] if each["name"] == name), None)
