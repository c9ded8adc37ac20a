"""The options that slides and worksheets share."""

from dataclasses import dataclass

from dtviz import limits
from dtviz.errors import OptionError
from dtviz.options import normalise, option, option_text


@dataclass(frozen=True)
class LessonOptions:
    notation: str | None = option(
        None,
        "H for H(S), Ent for Zhou's Ent(D), or g for Li Hang's H(D) and g(D, A). Default: Ent in Chinese, else H.",
        choices=("H", "Ent", "g"),
    )
    steps: int | None = option(None, "How many splits are taught before the rest is summed up.", "N")
    ensemble: str | None = option(
        None,
        "Teach this way to combine trees. Steps then count its trees.",
        choices=("bagging", "forest", "adaboost", "boosting"),
    )

    def __post_init__(self) -> None:
        normalise(self)
        if self.steps is not None and (not isinstance(self.steps, int) or not 1 <= self.steps <= limits.STEPS):
            raise OptionError(f"{option_text('steps')} takes a whole number from 1 to {limits.STEPS}.")
