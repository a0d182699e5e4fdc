"""Small learning units on plain numpy arrays."""

from neurons.examples import accuracy, squared_loss
from neurons.perceptron import Perceptron, PerceptronFit
from neurons.q_learning import QTable, q_learn
from neurons.sigmoid import SigmoidNeuron, sigmoid
from neurons.threshold import ThresholdUnit, best_cuts, binarise

__all__ = [
    "Perceptron",
    "PerceptronFit",
    "QTable",
    "SigmoidNeuron",
    "ThresholdUnit",
    "accuracy",
    "best_cuts",
    "binarise",
    "q_learn",
    "sigmoid",
    "squared_loss",
]
