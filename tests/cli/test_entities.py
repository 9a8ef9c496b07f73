import re


def test_a_view_of_the_past_does_not_say_that_a_fact_holds_now(remory):
    remory.remember(
        "Alice joined the search team in January 2024. Alice transferred to the billing team in March 2025. "
        "Alice transferred to the platform team in September 2025."
    )
    assert re.search(r"still held +Alice +team +billing", remory.text("entity", "Alice", "--as-of", "June 2025"))
    assert re.search(r"now +Alice +team +platform", remory.text("entity", "Alice"))
    paths = remory.text("graph-search", "Was Alice in the search team?", "--as-of", "June 2025")
    assert "search team (not then)" in paths
