"""A text area that colours markdown in the theme's roles."""

import re

import tree_sitter_markdown
from rich.style import Style
from rich.text import Text
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme
from tree_sitter import Language

from memtend.tui.themes import Theme

# Each capture is named for a role of the theme.
_BLOCKS = """
[(atx_heading) (setext_heading)] @heading
[(minus_metadata) (thematic_break) (block_quote_marker) (pipe_table_delimiter_row)] @muted
[(fenced_code_block) (indented_code_block)] @code
[(list_marker_minus) (list_marker_plus) (list_marker_star) (list_marker_dot)
 (list_marker_parenthesis) (task_list_marker_checked) (task_list_marker_unchecked)] @accent
(pipe_table_header) @title
"""
# Textual runs one grammar, and markdown's does not look inside a line.
_INLINE = re.compile(
    r"(?P<code>`[^`]+`)"
    r"|(?P<link>\[\[[^\[\]]+\]\]|\[[^\[\]]*\]\([^()]*\))"
    r"|(?P<bold>\*\*[^*]+\*\*)"
)
_ROLES = ("heading", "muted", "code", "accent", "title", "link", "bold")


class MarkdownArea(TextArea):
    def highlight(self, theme: Theme) -> None:
        """Start colouring the text."""
        console = theme.console()
        self._styles_by_role = {role: console.get_style(role) for role in _ROLES}
        # Underlined, so that what a search has found shows without colour too.
        selection = Style(bgcolor=theme.colors["border"], bold=True, underline=True)
        self.register_theme(
            TextAreaTheme(
                "memtend",
                selection_style=selection,
                cursor_line_style=Style(bgcolor=theme.colors["surface"]),
                syntax_styles=self._styles_by_role,
            )
        )
        self.register_language("markdown", Language(tree_sitter_markdown.language()), _BLOCKS)
        self.theme, self.language = "memtend", "markdown"

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        if self.language:
            for found in _INLINE.finditer(line.plain):
                line.stylize(self._styles_by_role[str(found.lastgroup)], *found.span())
        return line
