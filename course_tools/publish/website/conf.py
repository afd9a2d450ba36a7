"""Sphinx's settings. `course site` writes the sources and supplies the title and files."""

from course_tools.publish.colours import DARK, LIGHT

language = "en"
extensions = ["myst_nb", "sphinx.ext.autodoc", "course_tools.publish.website.extension"]
exclude_patterns = ["_static"]
templates_path = ["templates"]
smartquotes_action = "q"  # quotes only, so that --option keeps its hyphens

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath", "strikethrough", "html_image"]
myst_dmath_allow_labels = False
myst_dmath_double_inline = True
myst_fence_as_directive = ["math"]
myst_heading_anchors = 4
myst_update_mathjax = False  # typeset.js configures MathJax
mathjax_path = "mathjax/tex-chtml-full.js"
mathjax_options = {"defer": "defer"}  # until site.js has run

autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings give shapes, which say more
autodoc_preserve_defaults = True
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_css_files = ["fonts/source-sans-pro.css", "typeset.css", "site.css"]
html_js_files = [("typeset.js", {"priority": 300}), "site.js"]
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
pygments_style = "course_tools.publish.colours.Descent"
pygments_dark_style = "course_tools.publish.colours.DescentDark"
html_theme_options = {
    "top_of_page_buttons": [],
    "dark_css_variables": DARK,
    "light_css_variables": {
        **LIGHT,
        "font-stack": '"Source Sans Pro", Helvetica, Arial, sans-serif',
        "font-stack--monospace": 'Menlo, Consolas, "DejaVu Sans Mono", monospace',
        "sidebar-item-font-size": "0.95rem",
        "toc-font-size": "0.85rem",
        "code-font-size": "0.84rem",
    },
}
