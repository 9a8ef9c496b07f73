import pytest


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("The bucket is AcmeData", "The bucket is acmedata", "updated"),
        ("The bucket is AcmeData", "the bucket is acmedata", "updated"),
        ("The branch is Main", "The branch is main", "updated"),
        ("Aws hosts the shop", "AWS hosts the shop", "updated"),
        ("Readme.md has the steps", "readme.md has the steps", "updated"),
        ("存储桶叫 AcmeData", "存储桶叫 acmedata", "updated"),
        ("The bucket is AcmeData", "the bucket is  AcmeData", "duplicate"),
        ("I live in Berlin.", "i live in berlin.", "duplicate"),
        ("I live in Berlin", "I LIVE IN BERLIN", "duplicate"),
    ],
)
def test_a_correction_of_case_is_kept_and_a_repeat_is_not(engine, first, second, status):
    id = engine.remember(first, tags=["kept"])
    again = engine.call("remember", text=second)
    assert (again["id"], again["status"], engine.call("get", id=id)["tags"]) == (id, status, ["kept"])
    assert engine.listed() == [second if status == "updated" else first]
