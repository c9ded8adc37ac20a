"""What every scikit-learn estimator says about itself. All is read by name, so that scikit-learn is never imported."""

from dataclasses import dataclass
from typing import Any, ClassVar

from dtviz.importers.fitted.columns import as_label
from dtviz.table.values import Label

LIBRARY = "scikit-learn"


@dataclass(frozen=True)
class Estimator:
    model: Any
    name_prefix: ClassVar[str] = "x"

    @property
    def names(self) -> list[str] | None:
        names = getattr(self.model, "feature_names_in_", None)
        return None if names is None else [str(name) for name in names]

    @property
    def width(self) -> int:
        return int(self.model.n_features_in_)

    @property
    def classes(self) -> list[Label] | None:
        classes = getattr(self.model, "classes_", None)
        return None if classes is None else [as_label(label) for label in classes]


def is_a(model: Any, *class_names: str) -> bool:
    return any(base.__name__ in class_names for base in type(model).__mro__)
