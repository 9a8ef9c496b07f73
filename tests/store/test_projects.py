import shutil
import subprocess
from pathlib import Path

import pytest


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
    assert engine.owner_in(shop).call("remember", text="x", kind="preference")["scope"] == "global"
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


def test_another_remote_is_another_project_and_a_first_remote_is_not(engine, tmp_path):
    bakery, clinic, shed = (repository(tmp_path / name, "https://example.org/starter") for name in ("a", "b", "c"))
    assert {scope_in(engine, folder) for folder in (bakery, clinic, shed)} == {"project:a"}
    git(clinic, "remote", "set-url", "origin", "git@example.org:ines/clinic.git")
    git(shed, "remote", "remove", "origin")
    git(bakery, "remote", "rename", "origin", "github")
    assert [scope_in(engine, folder) for folder in (bakery, clinic, shed)] == ["project:a", "project:b", "project:c"]
    git(shed, "remote", "add", "origin", "git@example.org:ines/shed.git")
    assert scope_in(engine, shed) == "project:c"
    assert scope_in(engine, repository(tmp_path / "d", "https://example.org/ines/shed")) == "project:c"

    shutil.rmtree(clinic)
    assert scope_in(engine, repository(clinic, "https://example.org/other")) == "project:b-2"
    shutil.rmtree(clinic / ".git")
    assert scope_in(engine, clinic) == "project:b-3"


@pytest.mark.parametrize("name", ["Documents", "桌面", "OneDrive - Acme", "code", "things"])
def test_a_general_folder_claims_no_subfolder(engine, tmp_path, name):
    folder = tmp_path / name
    assert scope_in(engine, folder) == f"project:{name}"
    if name == "things":
        assert scope_in(engine, folder / "thesis") == "project:things"
        repository(folder / "shop")
    assert scope_in(engine, folder / "thesis") == scope_in(engine, folder / "thesis/ferns") == "project:thesis"


def test_only_a_preference_about_the_person_leaves_the_project(engine, tmp_path):
    agent = engine.agent(directory=repository(tmp_path / "web"))
    expected = {
        "Use pnpm, not npm": "project:web",
        "The user prefers tabs in this repo": "project:web",
        "The user prefers squash merges for web": "project:web",
        "用户喜欢在这个项目里用 pnpm": "project:web",
        "The user prefers short answers": "global",
        "Ines dislikes emoji": "global",
        "Sign commits in every repository": "global",
        "用户喜欢简洁的回答": "global",
    }
    assert {text: agent.call("remember", text=text, kind="preference")["scope"] for text in expected} == expected


def test_what_is_said_of_an_unknown_project_is_in_no_context(engine, tmp_path):
    lost = engine.agent()
    for text in ("Never run migrations in this repo", "本项目使用 pnpm"):
        assert lost.call("remember", text=text, kind="preference", priority=0)["scope"] == "project:unfiled"
    assert lost.call("remember", text="Use metric units", kind="preference")["scope"] == "global"
    for directory in (None, repository(tmp_path / "unfiled")):
        assert "migrations" not in engine.agent(directory=directory).call("context", query="migrations")["text"]
    assert lost.texts("migrations") == ["Never run migrations in this repo"]


def test_a_write_from_a_project_that_the_agent_may_not_see_is_refused(engine, tmp_path):
    engine.call("issue_token", name="cursor", scopes=["global", "project:shop"])
    agent = engine.agent("cursor", repository(tmp_path / "payroll"))
    turn = {"id": "1", "conversation": "c", "role": "user", "text": "Layoffs are in May"}
    assert "project:payroll" in agent.refusal("remember", text="Layoffs are in May").message
    assert "project:payroll" in agent.refusal("add_messages", messages=[turn]).message
    assert engine.listed() == []
