import threading

import numpy as np
import pytest

import sim
from tests.neurons.sites import corridor, load, racks, stores
from tests.neurons.test_own_policies import from_manual

gymnasium = pytest.importorskip("gymnasium")


def make(site):
    return gymnasium.make("sim.policies.environment:Neurohaul/Storage-v0", scenario=site).unwrapped


def test_it_passes_check_env_and_leaves_no_thread():
    from gymnasium.utils.env_checker import check_env

    threads = set(threading.enumerate())
    with make(load(racks("30min"))) as env:
        check_env(env)
    assert set(threading.enumerate()) <= threads


def test_rewards_add_up_to_the_service_time_of_the_same_run():
    site = load(corridor(stores("xxx", gap=7)), storage="closest")
    env = make(site)
    env.reset(seed=site.scenario.seed)
    steps = [env.step(0) for _ in range(3)]
    _, rewards, terminated, _, infos = zip(*steps, strict=True)
    orders = sim.simulate(site).orders
    assert sum(rewards) == pytest.approx(-(orders.done - orders.released).sum() / 60)
    assert terminated == (False, False, True)
    assert infos[1]["action_mask"].tolist() == [0, 1, 1]
    assert [info["replaced"] for info in infos] == [False, False, True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_example_in_the_manual():
    names = {}
    exec(from_manual("agent.py"), names)
    assert names["truncated"]
    assert np.count_nonzero(names["env"].records.orders.done > 0) > 200
