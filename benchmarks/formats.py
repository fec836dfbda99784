"""Time a keystroke in the middle of 1 MB beside one in 10 KB, for each format, over stdio.

    python -m benchmarks.formats TEXT

TEXT is prose with a paragraph a line, from which the documents are made.
"""

import re
import statistics
import sys
import textwrap
from itertools import cycle
from pathlib import Path

from benchmarks.measure import SERVER, Typist, paragraphs_of, scratch_home
from tests.support.client import Client

# A section of each, with `@@` for a paragraph.
SECTIONS = {
    "markdown": "## Title\n\n@@\n\n!!! note\n\n    It is `so`.\n\n```\ncode\n```\n\n",
    "latex": "\\section{Title}\n@@ $x$ \\cite{a}\n\\begin{equation}\nx\n\\end{equation}\n\n",
    "restructuredtext": "Title\n=====\n\n@@ ``x``::\n\n   code\n\n.. note:: It is so.\n\n",
    "org": "* Title\n@@ =x=\n#+begin_src c\ncode\n#+end_src\n\n",
    "typst": '= Title\n@@ $x$\n\n#figure(\n  image("a.png"),\n  caption: [It is so.],\n)\n\n',
    "asciidoc": "== Title\n\n@@ `x`\n\n[source,c]\n----\ncode\n----\n\n",
    "mail": "> It is so.\n> Is it not?\n\n@@\n\n",
    "python": 'def f(x):\n    """\n@@\n    """\n    return [x, "y"]  # It is so.\n\n\n',
}


def typist_in(client: Client, language: str, paragraphs: list[str], size: int) -> Typist:
    sections, length = [], 0
    for paragraph in cycle(paragraphs):
        if length >= size:
            break
        sections.append(SECTIONS[language].replace("@@", textwrap.fill(paragraph, 80)))
        length += len(sections[-1])
    head, _, tail = SECTIONS[language].partition("@@")
    above = "".join(sections[: len(sections) // 2]) + head
    text = f"{above}\n{tail}{''.join(sections[len(sections) // 2 :])}"
    client.start()
    typist = Typist(client, text, above.count("\n"), language=language)
    typist.wait_until_idle()
    return typist


def main(path: str) -> None:
    plain = (re.sub(r"[^A-Za-z ,.']", "", p) for p in paragraphs_of(Path(path), 1_200_000))
    paragraphs = [paragraph for paragraph in plain if 200 < len(paragraph) < 600]
    for language in SECTIONS:
        with scratch_home() as env, Client(SERVER, env) as one, Client(SERVER, env) as other:
            sizes = ((one, 10**4), (other, 10**6))
            typists = [typist_in(client, language, paragraphs[3:], size) for client, size in sizes]
            for line in textwrap.wrap(" ".join(paragraphs[:2]), 80):
                for typist in typists:
                    typist.type(f"{line}\n")
            small, large = (statistics.mean(typist.times_ms) for typist in typists)
            print(f"{language:18} 10 KB {small:.2f} ms  1 MB {large:.2f} ms  {large / small:.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
