"""Both dialects as their users meet them: through the official MCP client, the bridge and REST."""

import asyncio
import json
import sys

import mcp
import pytest
from mcp.shared.exceptions import MCPError

from tests.support.mcp_client import connected

MEMORY_ENGINE = """
remember(title body="" type="fact" domain="general" confidence=0.5 tags? ttl_days?)
recall(query limit=5 min_weight=0.0 domain? semantic=true) get_atom(atom_id)
list_atoms(domain? type? status="active" limit=20) merge_atoms(primary_id secondary_id) export_atom(atom_id)
link(from_id to_id relation="related_to" strength=0.5 evidence="") unlink(from_id to_id relation)
search_graph(atom_id depth=2 relation?) recall_session(session_id query limit=10) session_summary(session_id)
cleanup_sessions() stats() decay_run() learning_run() ask_pending(limit=10) answer_human(qid answer)
import_markdown(filepath?)
"""
VECRECALL = """
mp_add(content topic="general" wing? importance? session_id? ui_summary? memory_type?) mp_add_batch(items)
mp_update(memory_id content? topic? importance? ui_summary?) mp_update_importance(memory_id importance)
mp_delete(memory_id) mp_prune(min_importance? older_than_days? wing? dry_run=true) mp_reindex()
mp_search(query n=10 min_score=0.0 hybrid? mode? acceptance_query? memory_type?)
mp_build_context(current_query="" load_l2=true load_l3? hybrid? mode? memory_types?)
mp_l1_moments(n=15) mp_l2_context(query threshold=0.55 hybrid?) mp_l3_deep(query n=20 hybrid? mode?)
mp_fuzzy_recall(hint n=5)
mp_list_wings() mp_list_topics(wing?) mp_list_memories(wing? topic? limit=50 offset=0 full? sort="importance")
mp_browse_wing(wing limit=20) mp_browse_topic(topic wing? limit=20) mp_get_memory(memory_id)
mp_link(source_id target_id link_type="related" weight=1.0) mp_diary_write(agent_name content topic="diary")
mp_diary_read(agent_name query? n=10) mp_archive_session(messages session_id? wing? topic="session" granularity="turn")
mp_stats() mp_health() mp_verify(wing?) mp_export_wing(wing output_path?) mp_import_json(path) mp_set_identity(identity)
mp_set_wing(wing) mp_set_l2_threshold(threshold) mp_format_prompt(current_query="" load_l2=true hybrid?)
"""
MEM = {"id", "wing", "topic", "importance", "timestamp", "ui_summary", "content_preview", "memory_type"}


def session(api, path, script, token=None, mode="auto"):
    async def run():
        async with connected(api.url + path, token or api.token, mode) as client:

            async def call(tool, /, **arguments):
                result = await client.call_tool(tool, arguments)
                (block,) = result.content
                assert not result.is_error, block.text
                return block.text if tool == "export_atom" else json.loads(block.text)

            return await script(call, client)

    return asyncio.run(run())


def signature(tool):
    def written(name, schema):
        if name in tool.input_schema.get("required", []):
            return name
        return f"{name}={json.dumps(schema['default'])}" if "default" in schema else f"{name}?"

    return f"{tool.name}({' '.join(written(*each) for each in tool.input_schema['properties'].items())}"


@pytest.mark.parametrize("end", ["mcp", "sse"])
@pytest.mark.parametrize(("name", "count"), [("memory-engine", 18), ("vecrecall", 32)])
def test_the_tools_and_their_arguments(api, name, count, end):
    expected = VECRECALL if name == "vecrecall" else MEMORY_ENGINE
    tools = session(api, f"/{name}/{end}", lambda call, client: client.list_tools()).tools
    assert len(tools) == count and all(tool.description for tool in tools)
    assert set(map(signature, tools)) == {each.strip() for each in expected.strip().split(")")[:-1]}
    assert api.request("POST", f"/{name}/mcp", {}, {"Authorization": None})[0] == 401


def test_a_day_with_memory_engine(api, tmp_path):
    turns = [("user", "订单表的索引怎么设计？", "09:00"), ("assistant", "按客户和日期建联合索引", "09:05")]
    messages = [
        {"id": time, "conversation": "f3a9-77", "role": role, "text": text, "time": f"2026-05-04T{time}:00Z"}
        for role, text, time in turns
    ]
    api.call("add_messages", messages=messages)
    (tmp_path / "notes").mkdir()
    (note := tmp_path / "notes" / "hosting.md").write_text("# Hosting\n\nThe shop runs in Frankfurt.\n")

    async def script(call, client):
        fields = {"title": "Moved from pip to uv", "type": "decision", "domain": "project:backend"}
        body = "安装依赖更快，锁文件也更可靠。"
        stored = await call("remember", **fields, body=body, confidence=0.9, tags=["tooling", "uv"])
        assert stored == {"status": "created", "id": "moved_from_pip_to_uv", **fields}
        (hit,) = await call("recall", query="依赖的安装工具", limit="5", domain="project:backend")
        assert hit.pop("rank_score") > 0
        rest = {"body": body, "confidence": 0.9, "weight": 1.0, "tags": ["tooling", "uv"]}
        assert hit == {"id": "moved_from_pip_to_uv", **fields, **rest}

        for title in ("Workspace layout", "Build server"):
            await call("remember", title=title)
        bond = {"from_id": "moved_from_pip_to_uv", "to_id": "workspace_layout", "relation": "depends_on"}
        linked = await call("link", **bond, strength=0.8)
        assert linked == {"status": "linked", "from": bond["from_id"], "to": bond["to_id"], "relation": "depends_on"}
        await call("link", from_id="build_server", to_id="workspace_layout")
        graph = await call("search_graph", atom_id="moved_from_pip_to_uv", depth=1)
        assert graph["edges"] == [{**bond, "strength": 0.8, "evidence": ""}] and len(graph["nodes"]) == 2
        assert len((await call("search_graph", atom_id="moved_from_pip_to_uv"))["nodes"]) == 3
        atom = await call("get_atom", atom_id="workspace_layout")
        assert (atom["body"], atom["bonds_out"], len(atom["bonds_in"])) == ("", [], 2)
        assert [(await call("unlink", **bond))["status"] for _ in range(2)] == ["unlinked", "not_found"]
        assert body in await call("export_atom", atom_id="moved_from_pip_to_uv")

        assert len(await call("recall_session", session_id="f3a9-77", query="索引", limit=10)) == 2
        summary = await call("session_summary", session_id="f3a9-77")
        assert [summary[f"{who}_messages"] for who in ("total", "user", "assistant")] == [2, 1, 1]
        assert summary["time_range"]["end"] - summary["time_range"]["start"] == 300
        assert summary["first_messages"][0] == {"role": "user", "content": turns[0][1]}
        assert (await call("cleanup_sessions"))["expired_atoms_removed"] == 0

        imported = await call("import_markdown", filepath=str(note))
        assert imported["action"] == "created"
        assert "Frankfurt" in (await call("get_atom", atom_id=imported["atom_id"]))["body"]
        assert (await call("import_markdown", filepath=str(note)))["action"] == "skipped"
        assert (await client.call_tool("import_markdown", {})).is_error
        api.call("import", path=str(note.parent), watch=True)
        bulk = await call("import_markdown")
        assert bulk == {"imported": 0, "skipped": 1, "errors": 0, "files": 1, "auto_bonds_created": 0}

        await call("remember", title="Home", body="I live in Lyon")
        await call("remember", title="New home", body="I live in Porto")
        assert [each["type"] for each in (await call("learning_run"))["questions"]] == ["contradiction"]
        (question,) = await call("ask_pending", limit=5)
        assert question["atom_ids"] == ["home", "new_home"]
        assert (await call("answer_human", qid=question["id"], answer=question["options"][0]))["result"] == "keep_new"
        figures = await call("stats")
        assert (figures["pending_questions"], figures["by_domain"]["project:backend"]) == (0, 1)
        assert sum(figures["by_domain"].values()) == sum(figures["by_type"].values()) == figures["active"]

        assert (await call("get_atom", atom_id="nothing_here")).keys() == {"error"}
        refused = await client.call_tool("remember", {"title": "Sure", "confidence": 7})
        assert refused.is_error and "`confidence`" in refused.content[0].text

    session(api, "/memory-engine/sse", script, mode="legacy")


def test_a_day_with_vecrecall(api):
    async def script(call, client):
        await call("mp_set_wing", wing="bakery")
        await call("mp_set_identity", identity="面包店的助手")
        added = await call("mp_add", content="决定改用石磨面粉，因为香味更好", topic="flour", importance=0.9)
        id = added.pop("id")
        assert added == {"wing": "bakery", "topic": "flour", "importance": 0.9, "ok": True}
        batch = await call("mp_add_batch", items=[{"content": "烤箱每周一清洁"}, {"content": "Van", "wing": "garage"}])
        assert await call("mp_link", source_id=id, target_id=batch["ids"][1]) == {"ok": True}
        assert await call("mp_update", memory_id=id, ui_summary="面粉") == {"ok": True, "id": id, "importance": 0.9}
        assert await call("mp_update_importance", memory_id=id, importance=1) == {"ok": True, "importance": 1}
        for tool in ("mp_search", "mp_l2_context", "mp_l3_deep"):
            hit = (await call(tool, query="石磨面粉"))[0]
            assert hit["id"] == id and hit.keys() == MEM | {"score", "layer"}
        nearest = (await call("mp_fuzzy_recall", hint="面粉"))["results"][0]
        assert nearest.keys() == {"id", "score", "content", "wing", "topic"}
        context = await call("mp_build_context", current_query="石磨面粉", load_l3=True)
        assert context["l0"] == "面包店的助手" and [context[layer][0]["id"] for layer in ("l1", "l2", "l3")] == [id] * 3
        assert [each.keys() for each in (await call("mp_l1_moments", n=1))["moments"]] == [MEM]
        assert "香味更好" in (await call("mp_format_prompt"))["prompt"]
        assert {"bakery", "garage"} <= set((await call("mp_list_wings"))["wings"])
        assert await call("mp_list_topics", wing="bakery") == {"topics": ["flour", "general"]}
        general = await call("mp_browse_topic", topic="general", wing="bakery")
        assert [each["id"] for each in general["memories"]] == batch["ids"][:1]
        await call("mp_diary_write", agent_name="taster", content="发现酸面包太咸")
        assert len((await call("mp_diary_read", agent_name="taster", query="面包的咸度"))["entries"]) == 1
        assert (await call("mp_archive_session", messages=[{"role": "user", "content": "早上好"}]))["chars"] == 3
        assert (await call("mp_health"))["stats"]["wings"]["bakery"] == 3
        for tool, arguments, cause in (
            ("mp_get_memory", {"memory_id": "0000ffff"}, "no memory"),
            ("mp_add", {}, "`content` is required"),
            ("mp_verify", {}, "Only the owner"),
        ):
            with pytest.raises(MCPError, match=cause) as raised:
                await client.call_tool(tool, arguments)
            assert raised.value.code == -32000

    session(api, "/vecrecall/mcp", script, api.call("issue_token", name="baker")["token"])


def test_vecrecall_over_the_bridge(api, tmp_path):
    (project := tmp_path / "orchard").mkdir()
    arguments = ["-m", "remory", "mcp", "--tools", "vecrecall"]
    environment = {"REMORY_HOME": str(api.output.parent / "data"), "HOME": str(tmp_path)}

    async def run():
        bridge = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=environment, cwd=project)
        async with mcp.Client(bridge) as client:
            assert len((await client.list_tools()).tools) == 32
            added = await client.call_tool("mp_add", {"content": "Pick the plums in August"})
            assert json.loads(added.content[0].text)["wing"] == "orchard"
            with pytest.raises(MCPError) as raised:
                await client.call_tool("mp_reindex", {})
            assert raised.value.code == -32000

    asyncio.run(run())


def test_vecrecalls_routes(api):
    def ok(method, path, body=None):
        status, result = api.request(method, f"/vecrecall{path}", body)
        assert status == 200, result
        return result

    id = ok("POST", "/memories", {"content": "决定把网站拆成静态页面", "topic": "web", "wing": "site"})["id"]
    assert ok("POST", "/memories/batch", {"items": [{"content": "Renew the domain", "wing": "site"}]})["added"] == 1
    page = ok("GET", "/memories?topic=web&full=1&wing=")
    assert page["total"] == 1 and page["memories"] == [ok("GET", f"/memories/{id}")]
    assert page["memories"][0].keys() == MEM | {"content", "session_id", "metadata"}
    assert ok("PUT", f"/memories/{id}", {"importance": 0.2})["importance"] == 0.2
    assert ok("POST", "/search", {"query": "静态页面", "n": 5, "hybrid": True})["results"][0]["id"] == id
    assert ok("POST", "/context", {"current_query": "静态页面", "load_l2": True})["l2"][0].keys() >= MEM
    assert ok("POST", "/context/", {"hybrid": True})["l1"]
    assert ok("GET", "/topics?wing=site")["topics"] == ["general", "web"] and "site" in ok("GET", "/wings")["wings"]
    assert ok("POST", "/prune", {"min_importance": 0.3, "wing": "site"})["ids"] == [id]
    assert ok("POST", "/reindex")["reindexed"] >= ok("GET", "/stats")["total_memories"] >= 2
    assert ok("POST", "/verify")["wings"]["site"]["valid"]
    assert ok("DELETE", f"/memories/{id}")["ok"]

    no_token = {"Authorization": None}
    assert api.request("GET", "/vecrecall/health", None, no_token)[1].keys() == {"status", "version"}
    for status, *request in (
        (400, "GET", f"/memories/{id}", None, None),
        (400, "PUT", "/memories/0000ffff", {"topic": "a"}, None),
        (400, "POST", "/memories", b"{", None),
        (400, "POST", "/memories", [], None),
        (400, "GET", "/memories?limit=many", None, None),
        (401, "GET", "/stats", None, no_token),
        (401, "GET", f"/stats?key={api.token}", None, no_token),
        (403, "GET", "/stats", None, {"Host": "example.com"}),
        (403, "GET", "/health", None, {"Origin": "https://example.com"}),
        (404, "GET", "/nothing", None, None),
        (405, "PUT", "/stats", {}, None),
    ):
        answer = api.request(request[0], f"/vecrecall{request[1]}", *request[2:])
        assert answer[0] == status and isinstance(answer[1]["error"], str), request
