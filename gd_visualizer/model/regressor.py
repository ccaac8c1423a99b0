"""What scikit-learn's tools ask of an estimator, given without depending on scikit-learn."""

import inspect
from typing import Any, Self

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.wording import listing
from gd_visualizer.model.messages import Text


class NotFittedError(InputError, AttributeError):
    """Has the bases of scikit-learn's error of this name."""


class Regressor:
    """Its subclass's constructor must store each argument, unchanged, under the same name."""

    _estimator_type = "regressor"  # what scikit-learn before 1.6 goes by

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: given.default for name, given in inspect.signature(cls).parameters.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self, **params: Any) -> Self:
        names = list(self._defaults())
        if unknown := [name for name in params if name not in names]:
            raise InputError(Text.UNKNOWN_SETTING(unknown=listing(unknown), names=", ".join(names)))
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = self._defaults()
        given = [f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k])]
        return f"{type(self).__name__}({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, and it accepts nothing but its own classes.
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        # `Pipeline.score` routes `sample_weight` even when it is None, so it must be a known name.
        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=None)
        return request
