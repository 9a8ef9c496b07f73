def test_a_muted_memory_leaves_one_projects_context_and_no_recall(engine, tmp_path):
    shop, blog = (tmp_path / name for name in ("shop", "blog"))
    shop.mkdir(), blog.mkdir()
    in_shop, in_blog = engine.agent(directory=shop), engine.agent(directory=blog)
    id = engine.remember("Indent with tabs", kind="preference")
    assert "tabs" in in_shop.call("context")["text"]
    (read,) = engine.call("recall_log")["reads"]
    assert (read["scope"], read["results"][0]["text"]) == ("project:shop", "Indent with tabs")

    engine.call("mute", id=id, scope=read["scope"])
    assert "tabs" not in in_shop.call("context", query="indent with tabs")["text"]
    assert "tabs" in in_blog.call("context")["text"]
    assert in_shop.texts("tabs") == ["Indent with tabs"]

    assert engine.call("mute", id=id, scope=read["scope"], muted=False) == {"mutes": []}
    assert "tabs" in in_shop.call("context")["text"]
    engine.call("mute", id=id, scope="global")
    engine.call("erase", id=id)
    assert engine.call("mutes") == {"mutes": []}
