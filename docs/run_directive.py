"""``.. run::`` shows some code and what it prints, for output that varies with Python's version.

The blocks of a page share their names. With the argument ``shell``, the code is one command.
"""

import io
import shlex
import subprocess
import sys
from contextlib import redirect_stdout

from docutils import nodes
from sphinx.util.docutils import SphinxDirective


class Run(SphinxDirective):
    has_content = True
    optional_arguments = 1

    def run(self):
        code = "\n".join(self.content)
        if self.arguments:
            command = [sys.executable, "-m", *shlex.split(code)]
            printed = subprocess.check_output(command, encoding="utf-8")
            return [nodes.literal_block(text=f"$ {code}\n{printed}", language="console")]
        with redirect_stdout(io.StringIO()) as printed:
            exec(code, self.env.temp_data.setdefault("run_names", {}))
        blocks = {"python": code, "text": printed.getvalue()}
        return [nodes.literal_block(text=x, language=name) for name, x in blocks.items() if x]


def setup(app):
    app.add_directive("run", Run)
