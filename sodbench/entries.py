"""Scores, measured or quoted, in one form; and the rule for which of them may be compared."""

from dataclasses import dataclass

from sodbench.result import Result

WHOLE = "all"


@dataclass(frozen=True)
class Setting:
    """All that decides a score, apart from the method. Quoted scores have no fingerprint."""

    dataset: str
    split: str
    protocol: str
    fingerprint: str = ""

    @classmethod
    def of(cls, result: Result) -> "Setting":
        return cls(result.dataset, result.split, str(result.protocol), result.fingerprint)

    def __str__(self) -> str:
        return f"{self.dataset}, split {self.split}, protocol {self.protocol}"

    @property
    def title(self) -> str:
        """For example "VOS" or "VOS (test)"."""
        return self.dataset if self.split == WHOLE else f"{self.dataset} ({self.split})"

    def differences(self, other: "Setting") -> str:
        """What keeps the two from being compared; empty if nothing does."""
        found = [
            f"the {aspect} differs ({getattr(self, aspect)} and {getattr(other, aspect)})"
            for aspect in ("protocol", "dataset", "split")
            if getattr(self, aspect) != getattr(other, aspect)
        ]
        if not found and len({self.fingerprint, other.fingerprint} - {""}) == 2:
            return f"the masks differ (fingerprints {self.fingerprint} and {other.fingerprint})"
        return "; ".join(found)


@dataclass(frozen=True)
class Entry:
    """One method's scores on a split, or on one `subset` of it.

    `shortfall` says what makes the coverage partial. `source` names the paper that the scores are
    quoted from, and `derived` the metrics among them that were worked out, not printed there.
    """

    method: str
    setting: Setting
    subset: str
    scores: dict[str, float]
    shortfall: str = ""
    source: str = ""
    derived: tuple[str, ...] = ()
    category: str = ""
    venue: str = ""


def entries_of(result: Result) -> list[Entry]:
    """An entry for each subset, then one for the whole."""
    setting = Setting.of(result)
    parts = [
        Entry(result.method, setting, name, scores, result.subset_coverage[name].shortfall)
        for name, scores in result.subsets.items()
    ]
    return [*parts, Entry(result.method, setting, "", result.scores, result.coverage.shortfall)]
