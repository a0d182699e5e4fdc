from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.random_sites import random_site
from benchmarks.soak import run_floor


@settings(max_examples=40)
@given(rng=st.randoms(use_true_random=False), effects=st.sampled_from([0, 0.3]))
def test_no_collision_no_open_order_and_no_lost_load(rng, effects):
    assert run_floor(random_site(rng, effects=effects))[1] == []


@pytest.mark.parametrize("number", range(25))
def test_the_first_floors_of_the_soak(number):
    assert run_floor(random_site(Random(number)))[1] == []


def test_a_top_up_leaves_the_charger_to_a_vehicle_in_need_that_has_yet_to_find_its_way():
    """On this floor the two could hand the charger to and fro, with the clock standing still."""
    assert run_floor(random_site(Random(288)))[1] == []
