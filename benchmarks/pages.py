"""Markdown tables, and their places in the manual."""

import re


class Table:
    """A Markdown table that prints its rows as they come."""

    def __init__(self, *header):
        self.lines = []
        self.add(*header)
        self.add(*["---"] * len(header))

    def add(self, *cells):
        self.lines.append("| " + " | ".join(map(str, cells)) + " |")
        print(self.lines[-1], flush=True)

    def under(self, summary):
        print(summary, flush=True)
        return "\n".join([summary, "", *self.lines])


def write(page, name, text):
    """Put the text between the page's comments `<!-- name -->` and `<!-- end -->`."""
    pattern = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    page.write_text(pattern.sub(lambda match: f"{match[1]}{text}\n{match[2]}", page.read_text()))
