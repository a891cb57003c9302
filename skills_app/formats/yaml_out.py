"""YAML on which 1.1 and 1.2 readers agree: all text is quoted, and nothing is an alias."""

import re
from typing import Any

import yaml

_TEXT, _MAP = "tag:yaml.org,2002:str", "tag:yaml.org,2002:map"
_SAFE_KEY = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)\Z)[a-z][a-z0-9_]*", re.I | re.A)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    return yaml.ScalarNode(_TEXT, text, style='"')


def _mapping(dumper: _Dumper, mapping: dict[str, Any]) -> yaml.Node:
    pairs = [
        (
            yaml.ScalarNode(_TEXT, key, style=None if _SAFE_KEY.fullmatch(key) else '"'),
            dumper.represent_data(value),
        )
        for key, value in mapping.items()
    ]
    return yaml.MappingNode(_MAP, pairs, flow_style=False)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(dict, _mapping)


def write_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, width=-1)
