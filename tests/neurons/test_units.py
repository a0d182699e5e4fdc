import doctest
import itertools
import math
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import neurons
from neurons import Perceptron, SigmoidNeuron, ThresholdUnit, q_learn

EVERY_TRIPLE = np.array(list(itertools.product([0, 1], repeat=3)))


def test_the_manual_runs_as_printed():
    manual = Path(__file__).parents[2] / "docs/neurons.md"
    result = doctest.testfile(str(manual), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert result.attempted > 20
    assert not result.failed


@pytest.mark.parametrize("name", ["threshold", "perceptron", "sigmoid", "q_learning"])
def test_docstring_examples(name):
    result = doctest.testmod(__import__(f"neurons.{name}", fromlist=["_"]))
    assert result.attempted
    assert not result.failed


def test_sigmoid_keeps_its_digits_at_both_ends():
    neuron = SigmoidNeuron([1.0])
    with np.errstate(over="raise"):
        assert neuron.load([[-1000], [0], [1000]]).tolist() == [0, 0.5, 1]
    assert neuron.availability([50]) == pytest.approx(math.exp(-50), rel=1e-12, abs=0)


def test_a_layer_has_a_neuron_for_each_row():
    layer = SigmoidNeuron([[1, 0], [0, 2]], bias=[0, -1])
    assert layer.weighted_sum([[3, 4], [3, 4]]).tolist() == [3, 7]


@pytest.mark.parametrize("threshold", range(5))
def test_the_threshold_is_recovered(threshold):
    labels = EVERY_TRIPLE.sum(axis=1) >= threshold
    assert ThresholdUnit.fit(EVERY_TRIPLE, labels).threshold == threshold


def test_an_inhibitory_input_beats_even_a_threshold_of_zero():
    assert ThresholdUnit(0, [2]).fires(EVERY_TRIPLE).tolist() == [True, False] * 4


def test_the_perceptron_separates_inputs_of_very_different_sizes():
    rows = np.random.default_rng(1).uniform([0, 5000], [0.01, 9000], (200, 2))
    side = rows[:, 0] / 0.01 - (rows[:, 1] - 5000) / 4000
    rows, labels = rows[abs(side) > 0.1], side[abs(side) > 0.1] > 0
    fit = Perceptron.fit(rows, labels)
    weights, bias = fit.perceptron.unscaled()
    assert fit.converged
    assert np.array_equal(fit.perceptron.fires(rows), labels)
    assert np.array_equal(rows @ weights + bias > 0, labels)


def test_too_few_epochs_are_not_blamed_on_the_data():
    rows = np.linspace(0, 1, 200)[:, None]
    fit = Perceptron.fit(rows, rows[:, 0] > 0.613, epochs=1)
    assert (fit.converged, fit.separable) == (False, True)
    assert "more epochs" in fit.report


def test_q_values_are_the_shortest_path_lengths():
    rng, graph = (
        np.random.default_rng(2),
        nx.DiGraph(nx.connected_watts_strogatz_graph(60, 4, 0.2, seed=2)),
    )
    nx.set_edge_attributes(graph, {edge: rng.uniform(1, 9) for edge in graph.edges}, "length")
    tails, heads, lengths = zip(*(e for e in graph.edges(data="length") if e[0]), strict=True)
    table = q_learn(tails, heads, np.negative(lengths), gamma=1)
    to_go = nx.shortest_path_length(graph, target=0, weight="length")
    assert table.converged
    assert -table.values == pytest.approx(np.add(lengths, [to_go[head] for head in heads]))
    early = q_learn(tails, heads, np.negative(lengths), gamma=1, episodes=5)
    assert (early.episodes, early.converged) == (5, False)


@pytest.mark.parametrize(
    "call",
    [
        lambda: SigmoidNeuron([1, math.nan]),
        lambda: ThresholdUnit(1).fires([0.5, 1]),
        lambda: ThresholdUnit.fit([[0, 1]], [0, 1]),
        lambda: Perceptron.fit([[1], [math.inf]], [0, 1]),
        lambda: Perceptron.fit([[1], [2]], [-1, 1]),
        lambda: neurons.best_cuts([], []),
        lambda: q_learn([0], [1], 1, gamma=1.5),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(ValueError, match=r"must be|expected"):
        call()
