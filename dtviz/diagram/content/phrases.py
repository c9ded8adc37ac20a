from dtviz.diagram.content.wording import Wording as Phrases

__all__ = ["Phrases"]
