"""The type of what is printed or exported as JSON."""

from typing import Any

Json = dict[str, Any]
