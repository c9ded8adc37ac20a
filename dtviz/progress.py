"""Long work reports here how far it has come; the command line listens and draws a bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]
listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(stage: str, done: float | None = None) -> None:
    """Say that `stage` is the fraction `done` through, or that it is under way."""
    if listen := listener.get():
        listen(stage, done)


@contextmanager
def stage(name: str, done: float) -> Iterator[None]:
    """One step of a longer stage. What its parts report is not shown."""
    report(name, done)
    token = listener.set(None)
    try:
        yield
    finally:
        listener.reset(token)
