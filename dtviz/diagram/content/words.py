from dtviz.diagram.content.language import Language as Words

__all__ = ["Words"]
