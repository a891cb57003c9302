"""Definitions, cases and router settings as labelled text, and the differences between two."""

import json
from base64 import b64decode
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from skills_app.analysis.case_steps import arguments_of
from skills_app.analysis.diff import Segment, diff_lines, diff_whole, diff_words
from skills_app.analysis.differences import SkillDifference
from skills_app.core.case import Case
from skills_app.core.catalogue import RouterSettings
from skills_app.core.conversation import Message
from skills_app.core.lint.secrets import line_in, shown_path
from skills_app.core.record import digest
from skills_app.core.skill import (
    Attachment,
    Definition,
    Example,
    NegativeExample,
    Permission,
    Skill,
)
from skills_app.formats.skills.release import skill_data
from skills_app.formats.yaml_out import write_yaml
from skills_app.models import Endpoint, EvalCase, Owner
from skills_app.queries.catalogue import level_rows
from skills_app.web.context import Labels
from skills_app.web.display.cases import detail_lines
from skills_app.web.display.values import ERRORS, parameter_facts, show_named, show_value
from skills_app.web.forms.router import EMBEDDERS, RouterForm

_LONGEST_FILE_SHOWN = 100_000
# Fields that hold a name or a choice.
_NAMES = ("model", "endpoint", "embedder", "embedder_endpoint", "style", "way", "owner", "level")


class Field(NamedTuple):
    key: str
    label: str
    text: str
    technical: bool = False


class FieldDiff(NamedTuple):
    key: str
    label: str
    segments: list[Segment]
    technical: bool


class SkillDiff(NamedTuple):
    name: str
    old_version: str
    new_version: str
    is_new: bool
    is_retired: bool
    fields: list[FieldDiff]


def diff_fields(old: Iterable[Field], new: Iterable[Field]) -> list[FieldDiff]:
    before, after = ({field.label: field for field in side} for side in (old, new))
    diffs = []
    for label, field in (after | before).items():
        texts = [side[label].text if label in side else "" for side in (before, after)]
        if texts[0] != texts[1]:
            differ = diff_whole if field.key in _NAMES else diff_words
            diffs.append(FieldDiff(field.key, label, differ(*texts), field.technical))
    return diffs


class Describer(Labels):
    """Reads the names of skills and levels once, however many definitions it describes."""

    def __init__(self) -> None:
        self.levels = {level.key: str(level) for level in level_rows()}

    def diff(self, old: Definition | None, new: Definition | None) -> list[FieldDiff]:
        return diff_fields(*(self.fields(side) if side else () for side in (old, new)))

    def diff_cases(self, old: Case, new: Case) -> list[FieldDiff]:
        return diff_fields(self._case_fields(old), self._case_fields(new))

    def diff_skills(self, pair: SkillDifference) -> SkillDiff:
        name, old, new = pair
        fields = []
        if new:
            fields += diff_fields(_label_fields(old), _label_fields(new))
            fields += self.diff(old.definition if old else None, new.definition)
            fields += diff_rules(old.permission if old else None, new.permission)
            fields += _diff_files(old, new)
        if new and (lines := _diff_published(old, new)):
            fields.append(FieldDiff("", _("Exactly as published"), lines, technical=True))
        versions = [side.version if side else "" for side in (old, new)]
        return SkillDiff(
            name, versions[0], versions[1], bool(new and not old), bool(old and not new), fields
        )

    def fields(self, d: Definition) -> list[Field]:
        """Every field, so that no edit can reach a reviewer unseen."""
        not_for = (self._instead(line.text, line.instead) for line in d.wording.not_for)
        counter = (self._instead(e.user, e.instead) for e in d.negative_examples)
        examples = (_with(e.user, e.params) for e in d.examples)
        steps = (_with(self.skill(step.skill), step.arguments) for step in d.steps)
        files = (f"{a.path} ({digest(a.base64)[7:15]})" for a in d.attachments)
        return [
            Field("summary", _("What it does"), d.wording.summary),
            Field("use_when", _("Use when"), _lines(d.wording.use_when)),
            Field("not_for", _("Not for"), _lines(not_for)),
            *_parameter_fields(d),
            Field("examples", _("Examples"), _lines(examples)),
            Field("negative_examples", _("Counter-examples"), _lines(counter)),
            Field("level", _("Permission level"), self.levels.get(d.level, d.level)),
            Field("group", _("Group"), d.group),
            Field("tags", _("Tags"), ", ".join(d.tags)),
            Field("priority", _("Priority"), str(d.priority or "")),
            Field("exclusive_with", _("Never with"), _lines(map(self.skill, d.exclusive_with))),
            Field("dependencies", _("Depends on"), _lines(d.dependencies)),
            Field("plain_description", _("Plainer description"), d.plain_description),
            Field("instructions", _("Instructions"), d.instructions),
            Field("returns", _("What it returns"), d.returns),
            Field("result_limit", _("Longest result, in characters"), str(d.result_limit or "")),
            Field(
                "error_replies",
                _("Replies to errors"),
                _named(
                    {str(ERRORS.get(code, code)): text for code, text in d.error_replies.items()}
                ),
            ),
            Field("steps", _("Steps"), _lines(steps)),
            Field("attachments", _("Attached files"), _lines(files)),
            Field("parameters", _("Details, as a schema"), _json(d.parameters), technical=True),
            Field("examples", _("Notes on examples"), _example_notes(d), technical=True),
            Field("extra", _("Other imported fields"), _json(d.extra), technical=True),
        ]

    def _case_fields(self, case: Case) -> list[Field]:
        earlier = self._said(case.conversation.history)
        return [
            Field("message", _("The customer says"), case.message),
            Field("history", _("Earlier in the conversation"), _lines(earlier)),
            Field(
                "steps",
                _("What the assistant has done since"),
                _lines(self._said(case.conversation.steps)),
            ),
            Field("skills", _("Should go to"), self.expected(case)),
            Field("params", _("Expected details"), _lines(detail_lines(self, case))),
            Field("kind", _("Kind"), str(EvalCase.Kind(case.kind).label)),
            Field("must_pass", _("Must pass"), show_value(case.must_pass)),
            Field("today", _("Date of the conversation"), str(case.conversation.today or "")),
            Field("assistants", _("Only for these assistants"), show_value([*case.assistants])),
            Field("step_of", _("Name of the test"), case.step_of),
            Field("note", _("Note"), case.note),
        ]

    def _said(self, messages: Iterable[Message]) -> Iterator[str]:
        for message in messages:
            yield from [message.content] if message.content else []
            for call in message.tool_calls:
                given = arguments_of(call)
                title = self.skill(call.name)
                yield f"{title} {call.arguments}" if given is None else _with(title, given)

    def _instead(self, text: str, name: str) -> str:
        return f"{text} → {self.skill(name)}" if name else text


def router_fields(router: RouterSettings) -> list[Field]:
    labels = {name: str(field.label) for name, field in RouterForm.base_fields.items()}
    shown = {name: show_value(value) for name, value in router.model_dump().items()}
    shown["request_fields"] = _json(router.request_fields)
    shown["model"] = router.model or _("Built-in router")
    shown["style"] = str(Endpoint.Style(router.style).label)
    plain = {name: str(label) for name, label, _about in EMBEDDERS}
    shown["embedder"] = plain.get(router.embedder, router.embedder)
    return [Field(name, labels[name], text) for name, text in shown.items()]


def diff_rules(old: Permission | None, new: Permission) -> list[FieldDiff]:
    return diff_fields(_rule_fields(old), _rule_fields(new))


def _parameter_fields(definition: Definition) -> Iterator[Field]:
    for name, spec in definition.properties.items():
        facts = " · ".join(parameter_facts(spec, required=name in definition.required))
        text = f"{spec.get('description', '')}\n{facts}".strip()
        label = f"{spec['title']} ({name})" if spec.get("title") else definition.label_of(name)
        yield Field("parameters", _("Detail: %s") % label, text)


def _example_notes(definition: Definition) -> str:
    examples: list[Example | NegativeExample] = [
        *definition.examples,
        *definition.negative_examples,
    ]
    return _json({each.user: each.extra for each in examples if each.extra})


def _label_fields(skill: Skill | None) -> Iterator[Field]:
    if skill:
        yield Field("title", _("Title"), skill.title)
        yield Field("owner", _("Team"), str(Owner(name=skill.owner)))


def _rule_fields(permission: Permission | None) -> Iterator[Field]:
    if permission:
        yield Field("level", _("The customer must confirm"), show_value(permission.confirm))
        yield Field("level", _("The model may guess details"), show_value(permission.allow_guesses))
        yield Field("level", _("Approvals needed"), str(permission.approvals))
        yield Field("level", _("How risky it is"), str(permission.rank))


def _diff_files(old: Skill | None, new: Skill) -> Iterator[FieldDiff]:
    """What is written in each attached text file that is new or has changed."""
    before = {each.path: each for each in old.definition.attachments} if old else {}
    for file in new.definition.attachments:
        if file != (was := before.get(file.path)):
            lines = diff_lines(_file_text(was) if was else "", _file_text(file))
            label = _("In the file %s") % shown_path(file)
            yield from [FieldDiff("attachments", label, lines, technical=True)] if lines else ()


def _file_text(file: Attachment) -> str:
    data = b64decode(file.base64)
    if len(data) > _LONGEST_FILE_SHOWN or b"\0" in data or line_in(file) is not None:
        return _("Not shown: it is large, is not text, or holds a secret.")
    return data.decode(errors="replace")


def _diff_published(old: Skill | None, new: Skill) -> list[Segment]:
    """The lines of YAML that differ. Plain words can hide a difference, such as 1 against "1"."""
    return diff_lines(_as_published(old) if old else "", _as_published(new))


def _as_published(skill: Skill) -> str:
    files = [a.replace(base64=digest(a.base64)) for a in skill.definition.attachments]
    skill = skill.replace(definition=skill.definition.replace(attachments=tuple(files)))
    return write_yaml(skill_data(skill))


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _named(values: dict[str, Any]) -> str:
    return _lines(show_named(name, value) for name, value in values.items())


def _with(text: str, values: dict[str, Any]) -> str:
    return f"{text} ({show_value(values)})" if values else text


def _json(value: dict[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) if value else ""
