"""What training gives, and its files."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import yaml

from analysis import wording
from analysis.output.folder import OutputFolder, check_replaceable, write_file, write_json
from analysis.training.cases import Policy
from analysis.training.classifiers import Classifier
from analysis.training.judging import Judgement, sentences
from analysis.training.search import Generation
from scenarios import ScenarioError
from scenarios.site import Site

_COPY, _SUMMARY = "policy.yaml", "training.json"
_CURVE, _BOUNDARY = "learning_curve.png", "decision_boundary.png"


class TrainingFiles:
    """The policy file, and beside it a folder for all the rest."""

    def __init__(self, file: str | Path, inputs: Iterable[Path]) -> None:
        self.file, self._inputs = Path(file).expanduser(), tuple(inputs)
        if self.file.is_dir() or not self.file.name:
            raise ScenarioError(f"--out {file}: expected a file such as policy.yaml, not a folder")
        path = self.file.with_name(f"{self.file.stem}-training")
        self.folder = OutputFolder(path, "train", self._inputs)

    def claim(self, *, plots: bool) -> None:
        check_replaceable(self.file, self._inputs, self._is_unchanged)
        self.folder.claim([_COPY, _SUMMARY, *([_CURVE, _BOUNDARY] if plots else [])])

    def write_policy(self, text: str) -> None:
        write_file(self.file, text, self._inputs, self._is_unchanged)

    def _is_unchanged(self, file: Path) -> bool:
        copy = self.folder.path / _COPY
        return copy.is_file() and copy.read_bytes() == file.read_bytes()


@dataclass(frozen=True)
class Training:
    site: Site = field(repr=False)
    parts: list[str]
    figure: str
    policy: Policy  # what the file holds
    learnt: Policy = field(repr=False)  # the same, but for parts that lost to a plain rule
    held_out: str
    judgement: Judgement = field(repr=False)
    generations: list[Generation] = field(repr=False)
    classifier: Classifier | None = field(repr=False)
    simulated: int  # runs, but for those that were resumed

    @property
    def won(self) -> bool:
        return self.judgement.won

    @property
    def verdict(self) -> list[str]:
        kept = [
            f"The file keeps {part}: {self.policy[part]['name']}, which did better than the "
            f"trained {part} neuron. That neuron's weights are in {_SUMMARY}."
            for part in self.parts
            if self.policy[part] != self.learnt[part]
        ]
        return [*sentences(self.judgement, self.figure), *kept]

    @property
    def summary(self) -> dict[str, Any]:
        """What `train --json` prints."""
        names = ("parts", "figure", "policy", "learnt", "won", "verdict", "held_out", "simulated")
        return {
            **{name: getattr(self, name) for name in names},
            **asdict(self.judgement),
            "classifier": self.classifier and self.classifier.summary,
            "generations": [asdict(generation) for generation in self.generations],
        }

    @property
    def text(self) -> str:
        """The policy file."""
        name = self.site.scenario.name or "a scenario"
        header = [
            f"Trained on {name} for {wording.label(self.figure)}; judged on {self.held_out}.",
            *self.verdict,
        ]
        comments = "".join(f"# {wording.printable(' '.join(line.split()))}\n" for line in header)
        return comments + yaml.safe_dump(self.policy, sort_keys=False, allow_unicode=True)

    def save(self, file: str | Path, *, plots: bool = True) -> None:
        """Write the policy file, and the folder beside it."""
        files = TrainingFiles(file, self.site.inputs)
        files.claim(plots=plots)
        with files.folder.writing() as scratch:
            (scratch / _COPY).write_text(self.text, encoding="utf-8")
            write_json(scratch / _SUMMARY, self.summary)
            if plots:
                self._draw(scratch)
            files.write_policy(self.text)

    def _draw(self, folder: Path) -> None:
        from analysis.plots import style
        from analysis.training import plots

        name = self.site.scenario.name
        with style.styled():
            if self.classifier:
                style.save(plots.decision_boundary(name, self.classifier), folder / _BOUNDARY)
            if self.generations:
                style.save(plots.search_curve(name, self.figure, self.generations), folder / _CURVE)
            elif self.classifier:
                style.save(plots.fit_curve(name, self.classifier), folder / _CURVE)
