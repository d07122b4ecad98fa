"""Sphinx settings. Every example in the manual and the README runs as a doctest."""

from docutils.nodes import Node
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.ext.doctest import DoctestDirective, TestcodeDirective

import ludo_rules

project = "ludo-rules"
release = ludo_rules.__version__
copyright = "2026, the ludo-rules contributors"

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.doctest"]
exclude_patterns = ["_build"]
html_theme = "furo"
html_title = "ludo-rules"
default_role = "py:obj"

myst_heading_anchors = 3
myst_fence_as_directive = ["pycon", "python"]

autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

doctest_global_setup = "import attrs\nfrom ludo_rules import *"

# The manual builds offline, so names from other projects are left unlinked.
_FOREIGN = (
    "collections|concurrent|enum|gymnasium|hypothesis|np|npt|numpy|os|pathlib|pettingzoo|random"
    "|st|typing"
)
nitpick_ignore_regex = [("py:.*", rf"'?({_FOREIGN})\..*")]
_EXPLAINED_BY = {
    "ByColor": "ludo_rules.Color",
    "HasDice": "ludo_rules.Ruleset",
    "Interruption": "ludo_rules.Action",
    "Notes": "ludo_rules.State.notes",
    "OffBoard": "ludo_rules.OFF_BOARD",
    "Pair": "ludo_rules.Roll",
    "SomeMove": "ludo_rules.Move",
    "Tokens": "ludo_rules.State.tokens",
}


class Pycon(DoctestDirective):
    """A ``pycon`` fence, which any Markdown viewer shows, run as a doctest."""

    def run(self) -> list[Node]:
        """Stand in for the directive that the doctest builder looks for."""
        self.name = "doctest"
        return super().run()


class Python(TestcodeDirective):
    """A ``python`` fence, run as test code."""

    def run(self) -> list[Node]:
        """Stand in for the directive that the doctest builder looks for."""
        self.name = "testcode"
        return super().run()


def link_private_types(app: Sphinx, doctree: Node) -> None:
    """Point each private type in a signature at the public name that explains it."""
    for reference in doctree.findall(pending_xref):
        private = reference["reftarget"].rpartition(".")[2]
        if public := _EXPLAINED_BY.get(private):
            reference["reftarget"], reference["reftype"] = public, "obj"


def setup(app: Sphinx) -> None:
    """Register the fences and the links."""
    app.connect("doctree-read", link_private_types)
    app.add_directive("pycon", Pycon)
    app.add_directive("python", Python)
