"""What each of several manifests is called on the pull list."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from audit.names import fold
from audit.readers.sources import Source


def short_names(sources: Sequence[Source]) -> list[str]:
    """Return the shortest names that tell the manifests apart, such as their counties."""
    if len(sources) < 2:
        return [""] * len(sources)
    paths = [PurePosixPath(source.name) for source in sources]
    options = [
        [re.sub(r"(?i)(ballot[ _-]?)?manifest", "", path.stem).strip(" _-") for path in paths],
        [path.stem for path in paths],
        [path.parent.name for path in paths],
        [f"{path.parent.name}/{path.stem}".lstrip("/") for path in paths],
        [source.name for source in sources],
    ]
    usable = [
        labels
        for labels in options
        if len(set(map(fold, labels))) == len(labels)
        and all(any(map(str.isalpha, label)) for label in labels)
    ]
    numbered = [f"{source.name} ({number})" for number, source in enumerate(sources, 1)]
    return min([*usable, numbered], key=lambda labels: max(map(len, labels)))
