"""What a picture must say about the model that its tree came from."""

from dtviz.diagram.content.phrases import Phrases


def model_notes(phrases: Phrases) -> list[str]:
    """Sentences for the top of the picture."""
    return [phrases.words("model.boosted")] if phrases.info.boosted else []
