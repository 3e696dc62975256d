import json
import subprocess

import pytest


class Command:
    """Runs `wasserfit` in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, contents):
        (self.folder / name).write_bytes(
            contents.encode() if isinstance(contents, str) else contents
        )
        return name

    def run(self, *arguments, status=0, **options):
        result = subprocess.run(
            ["wasserfit", *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def refuses(self, message, *arguments):
        result = self.run(*arguments, status=2)
        assert message in result.stderr
        assert not result.stdout


@pytest.fixture
def command(tmp_path):
    return Command(tmp_path)
