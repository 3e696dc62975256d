"""Features whose products approximate a kernel."""

from typing import Any, TypeVar

from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from wasserfit import _core
from wasserfit._arrays import Doubles, check_features
from wasserfit._basis import Basis
from wasserfit._docstrings import with_shared_docs
from wasserfit._parameters import convert, count, seed
from wasserfit.kernels._families import Gaussian
from wasserfit.kernels._kernel import Kernel, check_kernel

_Self = TypeVar("_Self", bound="Approximation")


class Approximation(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Kernel):
    """A transformer, and a kernel too."""

    def __init__(
        self, kernel: Kernel | None = None, *, n_components: int = 500, random_state: Any = None
    ) -> None:
        self.kernel = kernel
        self.n_components = n_components
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self: _Self, X: Any, y: Any = None) -> _Self:
        """Draw the features.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The training rows.
        y : ignored
            For pipelines.

        Returns
        -------
        self : object
            The fitted transformer.
        """
        drawn = _core.learn_feature_map(self._to_core(), check_features(self, X, reset=True))
        self._drawn = self._settled(drawn.basis.kernel)
        self.kernel_ = self._drawn.kernel
        self._basis, self._factor = Basis.from_core(drawn.basis), drawn.factor
        self._n_features_out = drawn.components
        return self

    def transform(self, X: Any) -> Doubles:
        """Return the features.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The rows to map.

        Returns
        -------
        features : ndarray of shape (n_samples, n_components)
            Their products approximate the kernel.
        """
        return self._map(X)

    def __call__(self, X: Any, Y: Any = None) -> Doubles:
        """Return the features' products; unless fitted, those of features drawn for ``Y``."""
        Y = X if Y is None else Y
        fitted = self if hasattr(self, "kernel_") else clone(self).fit(Y)
        products: Doubles = fitted._map(X) @ fitted._map(Y).T
        return products

    def growth(self, distance: Any, X: Any) -> Any:
        """Return `Kernel.growth` for the features that were drawn, or else would be."""
        return Kernel.growth(self._drawn if hasattr(self, "kernel_") else self, distance, X)

    def _map(self, X: Any) -> Doubles:
        check_is_fitted(self)
        drawn = _core.FeatureMap()
        drawn.basis = self._basis.to_core(self._drawn._to_core())
        drawn.factor, drawn.components = self._factor, self._n_features_out
        values = _core.transform(drawn, check_features(self, X, reset=False))
        return values.reshape(drawn.components, -1).T

    def _exact(self) -> Kernel:
        return Gaussian() if self.kernel is None else check_kernel(self.kernel)

    def _to_core(self) -> _core.Kernel:
        kernel = self._exact()._to_core()
        if kernel.approximation != "none":
            raise ValueError("an approximation takes an exact kernel, not another approximation")
        kernel.approximation = self._name
        kernel.components = convert("n_components", self.n_components, count, "a whole number")
        kernel.seed = seed(self.random_state)
        return kernel

    def _settled(self: _Self, fitted: _core.Kernel) -> _Self:
        exact = self._exact()._settled(fitted)
        return type(self)(exact, n_components=self.n_components, random_state=fitted.seed)


@with_shared_docs
class RandomFourierFeatures(Approximation):
    """Cosines and sines of random frequencies, for any kernel that depends on ``x - y`` alone.

    The error of their products falls as ``1 / sqrt(n_components)``, whatever the data.

    %(approximation)s
    """

    _name = "fourier"


@with_shared_docs
class Nystroem(Approximation):
    """An orthonormal basis of the kernel at some training rows, for any kernel.

    Each row is drawn by how much of it the earlier ones leave unexplained. There are at most as
    many features as rows, and those beyond the kernel matrix's rank are zeros.

    %(approximation)s
    """

    _name = "nystroem"
