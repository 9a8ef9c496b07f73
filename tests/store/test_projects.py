import subprocess
from pathlib import Path


def git(folder, *arguments):
    identity = ["-c", "user.name=T", "-c", "user.email=t@example.org"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def repository(folder, remote=None):
    (folder / "src").mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "start")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def scope_in(engine, folder, **arguments):
    return engine.agent(directory=folder).call("remember", text="x", **arguments)["scope"]


def test_a_worktree_is_the_same_project_and_a_namesake_is_not(engine, tmp_path):
    first, second = repository(tmp_path / "a/api"), repository(tmp_path / "b/api")
    git(first, "worktree", "add", tmp_path / "feature")
    scopes = [scope_in(engine, folder) for folder in (tmp_path / "feature", first / "src", second)]
    assert scopes == ["project:api", "project:api", "project:api-2"]


def test_clones_share_a_project_and_no_password_is_kept(engine, tmp_path):
    https = repository(tmp_path / "one", "https://ann:hunter2@git.example.org/Team/Shop.git")
    ssh = repository(tmp_path / "two", "git@git.example.org:team/shop")
    assert scope_in(engine, https) == scope_in(engine, ssh) == "project:one"
    assert "hunter2" not in engine.everything_stored()
    assert "remote:git.example.org/team/shop" in engine.call("projects")["projects"][0]["aliases"]


def test_default_scopes(engine, tmp_path):
    shop = repository(tmp_path / "商店")
    assert scope_in(engine, shop) == "project:商店"
    assert scope_in(engine, shop, kind="preference") == "global"
    assert scope_in(engine, shop, kind="preference", scope="project") == "project:商店"
    assert scope_in(engine, Path.home()) == scope_in(engine, Path("/")) == scope_in(engine, None) == "global"


def test_a_plain_folder_is_a_project_once_an_agent_has_written_in_it(engine, tmp_path):
    notes = tmp_path / "notes"
    assert engine.owner_in(notes).call("remember", text="x")["scope"] == "global"
    assert scope_in(engine, notes) == scope_in(engine, notes / "drafts") == "project:notes"
    assert engine.owner_in(notes).call("remember", text="x")["scope"] == "project:notes"


def test_recall_crosses_projects_and_context_does_not(engine, tmp_path):
    here, there = (engine.agent(directory=repository(tmp_path / name)) for name in ("here", "there"))
    there.remember("The staging database is called heron", priority=1)
    assert here.texts("staging database") == ["The staging database is called heron"]
    assert "heron" not in here.call("context", query="staging database")["text"]
    assert "heron" in there.call("context")["text"]
    assert [project["scope"] for project in engine.call("projects")["projects"]] == ["project:there"]
