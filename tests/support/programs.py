"""Tests that need something beyond Python skip without it, except in CI."""

import os
import shutil

import pytest


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    """The path of a program that the test cannot do without."""
    return shutil.which(name) or lacking(f"{name} is not installed")
