from tests.support.engine import InProcess


def test_a_general_question_gets_nothing_for_sharing_words_with_a_memory(with_models):
    with InProcess(with_models) as engine:
        proxy = engine.remember("Our nginx proxy drops uploads above 20 MB.")
        engine.remember("The office plants are watered on Mondays.")
        engine.settle()

        def related(prompt):
            return engine.call("context", query=prompt)["related"]

        assert related("A customer cannot upload her large video") == [proxy]
        assert related("Is nginx written in C or in C++?") == []
