"""Tests of one graph's own paths, and of the rule of thumb, take the atlas away."""

from contextlib import contextmanager

import pytest

from kgtrace.epidemiology.knowledge import Epidemiology


@contextmanager
def without_atlas():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kgtrace.tools.context.Epidemiology", lambda graphs: Epidemiology(graphs[:1]))
        yield
