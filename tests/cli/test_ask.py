def test_ask_gives_a_sentence_with_its_source_and_date_or_says_that_it_has_nothing(remory):
    remory.remember("Bins go out on Tuesday", "--scope", "global", "--time", "2024-03-05T12:00:00")
    answer, source = remory.text("ask", "bins", "Tuesday?").splitlines()
    assert answer == "Bins go out on Tuesday" and source.startswith("  Your note · 2024-03-05")
    assert remory.text("ask", "who", "is", "my", "optician") == "Remory has nothing on that.\n"
