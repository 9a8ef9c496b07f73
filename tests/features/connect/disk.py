import json
import re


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


def trust_codex_hooks(folder):
    """Writes what Codex does when its user trusts them all."""
    with (folder / "config.toml").open("a") as config:
        for event, groups in read(folder / "hooks.json")["hooks"].items():
            for number in range(len(groups)):
                key = f"{folder / 'hooks.json'}:{re.sub('(?<=.)(?=[A-Z])', '_', event).lower()}:{number}:0"
                config.write(f'\n[hooks.state.{json.dumps(key)}]\ntrusted_hash = "sha256:0"\n')
