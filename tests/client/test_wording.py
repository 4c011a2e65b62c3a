import pytest

from truemap_client.wording import with_flags


@pytest.mark.parametrize(
    ("message", "respelt"),
    [
        (
            "Give vector_columns='e0:e9' or sheet=\"Bob's\".",
            "Give --vector-columns e0:e9 or --sheet 'Bob'\"'\"'s'.",
        ),
        ("Give header=true or header=False.", "Give --header or --no-header."),
        (
            "For a file's column, id_column=false; it's label_column.",
            "For a file's column, --no-id; it's --label-column.",
        ),
        ("The header has the id 'same_id', and 'x id_column=false'.", None),
    ],
    ids=range(4),
)
def test_options_become_flags_and_users_text_stays(message, respelt):
    assert with_flags(message) == (respelt or message)
