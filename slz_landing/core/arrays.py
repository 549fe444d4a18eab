"""The array type used in signatures. Docstrings give shapes and element types."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
