import pytest

from sensemill.tasks.inventory.granularity import merge_senses

SENSES = [
    {"sense_id": "method", "nearest": None, "similarity": 0.0},
    {"sense_id": "trial", "nearest": "method", "similarity": 0.2},
    {"sense_id": "lawsuit", "nearest": "trial", "similarity": 0.6},
    {"sense_id": "film", "nearest": None, "similarity": 0.0},
]


@pytest.mark.parametrize(
    ("granularity", "heads"),
    [
        (1, ["method", "trial", "lawsuit", "film"]),
        (0.5, ["method", "trial", "trial", "film"]),
        (0, ["method", "method", "method", "film"]),
    ],
)
def test_groups_grow_as_granularity_falls(granularity, heads):
    assert list(merge_senses(SENSES, granularity).values()) == heads


def test_a_neighbour_that_is_not_given_joins_nothing():
    assert merge_senses(SENSES[1:3], 0) == {"trial": "trial", "lawsuit": "trial"}
