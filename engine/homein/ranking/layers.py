"""A change in an application needs a file in each of several layers, so no layer may fill the head of the list."""

from collections import Counter
from collections.abc import Mapping

from homein.index.terms import parts_of

FILES_A_LAYER = 4  # before the best of each other layer
MIN_SHARE = 0.5  # of the probability of the file that it goes ahead of
HEAD = 12
_LAYERS = {
    "screen": "component components page pages screen screens view views widget widgets template templates",
    "state": "hook hooks store stores provider providers context contexts viewmodel",
    "route": "api route routes router controller controllers handler handlers endpoint endpoints",
    "service": "service services job jobs usecase usecases",
    "model": "model models entity entities repository repositories dao schema schemas",
    "migration": "migration migrations",
}
_LAYER_OF = {word: layer for layer, words in _LAYERS.items() for word in words.split()}


def layer_of(path: str) -> tuple[str, str]:
    """A file's extension, and the role that its name or its nearest folder gives it. Those without are one layer."""
    name, _, suffix = path.rpartition(".")
    return next(((suffix, _LAYER_OF[word]) for word in reversed(parts_of(name)) if word in _LAYER_OF), ("", ""))


def layered(probability: Mapping[str, float]) -> dict[str, float]:
    """Files change places while the probabilities stay, so that those stay calibrated."""
    paths = list(probability)
    layers = {path: layer_of(path) for path in paths[:HEAD]}
    left, order, listed = paths[:HEAD], [], Counter[tuple[str, str]]()
    while left:
        best = left[0]
        if listed[layers[best]] >= FILES_A_LAYER:
            close = (path for path in left if probability[path] >= MIN_SHARE * probability[left[0]])
            best = next((path for path in close if not listed[layers[path]]), best)
        left.remove(best)
        order.append(best)
        listed[layers[best]] += 1
    return dict(zip([*order, *paths[HEAD:]], probability.values(), strict=True))
