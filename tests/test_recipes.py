"""The recipes in the manual give the output that they show."""

import re
import shlex

from commands import CHECKOUT, psql


def test_every_recipe_works_as_written(cli, db_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (CHECKOUT / "docs/recipes.md").read_text(encoding="utf-8")
    outputs_checked = 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "toml":
            (tmp_path / "patternmart.toml").write_text(block)
        elif language == "sql":
            result = psql(db_url, f"\\set ON_ERROR_STOP on\n\\t on\n{block}")
            assert result.returncode == 0, result.stderr
            shown = re.findall(r"^-- (.*)", block, re.MULTILINE)
            assert result.stdout.split() == shown
            outputs_checked += bool(shown)
        else:
            for command, shown in re.findall(r"\$ patternmart (.*)\n([^$]*)", block):
                result = cli(*shlex.split(command))
                assert result.exit_code == 0, result.stderr
                if shown:
                    assert result.stdout == shown
                    outputs_checked += 1
    assert outputs_checked == page.count("\n## ")
