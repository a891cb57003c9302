"""What an import would do: new, changed, the same, or refused. Nothing is written."""

import re
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Max, Model, TextField
from django.db.models.functions import Cast

from skills_app.analysis.assistants import NAME, Assistant, AssistantEdit, AssistantEdits
from skills_app.analysis.import_choices import ImportChoices
from skills_app.analysis.renames import relabelled
from skills_app.core import skill as core
from skills_app.core.catalogue import MAIN, RouterEdit, RouterSettings
from skills_app.core.finding import Finding, Problem
from skills_app.core.lint.secrets import line_in
from skills_app.core.record import digest
from skills_app.core.tools import model_schema
from skills_app.formats.cases.read import CaseFile
from skills_app.formats.skills.entry import Entry
from skills_app.formats.skills.found import SkillFiles
from skills_app.formats.skills.hints import level_from_hints
from skills_app.models import (
    OPEN,
    Change,
    Deployment,
    EvalCase,
    Owner,
    PermissionLevel,
    Skill,
    Source,
    SourceTool,
    User,
)
from skills_app.queries.access import can_edit_change, is_admin
from skills_app.queries.case_imports import CasePlan, plan_cases
from skills_app.queries.cases import known_skills
from skills_app.queries.catalogue import live_edition, live_release
from skills_app.queries.proposal import Proposal
from skills_app.queries.skill_imports import SkillPlanner, SkillStep
from skills_app.wire.release import Addressee
from skills_app.wire.tool_lists import hints_of

# After these the rest was never read, or it is not known whom it is for.
_STOPPING = ("too_many_skills", "references_too_big", "too_many_refused", "assistant_name_invalid")


@dataclass
class ImportPlan(CasePlan):
    # It becomes release 1, with no review.
    is_first: bool
    skills: list[SkillStep] = field(default_factory=list)
    # The assistant that the files are for, and what they do to it and to any other.
    assistant: str = MAIN
    edits: dict[str, AssistantEdit] = field(default_factory=dict)
    # The files say how `main` chooses a skill, so nobody need be asked.
    states_way: bool = False
    # Empty for the source that unnamed imports share.
    source: str = ""
    # The open change of a named source, which this import brings up to date.
    open_change: Change | None = None
    # What would be refused, had the person not chosen to go on without it.
    left_out: list[Problem] = field(default_factory=list)

    @property
    def drafts(self) -> list[SkillStep]:
        return [step for step in self.skills if step.status not in ("same", "gone", "shelved")]

    @property
    def renames(self) -> dict[str, str]:
        return {s.live.name: s.skill.name for s in self.skills if s.live and s.status == "renamed"}

    @property
    def listed(self) -> list[SkillStep]:
        """With a rename as one step, and not as the two drafts that it takes."""
        renamed = self.renames
        return [step for step in self.skills if step.skill.name not in renamed]

    @property
    def learns(self) -> bool:
        """Whether the source says something new, even if no skill changes for it."""
        return any(step.said for step in self.skills)

    @property
    def can_go_on(self) -> bool:
        """Whether something is refused, and leaving it out would leave something to import."""
        is_stopped = any(each.finding.code in _STOPPING for each in self.refused)
        has_skills = any(not step.has_gone for step in self.skills)
        has_cases = self.new_cases or self.changed_cases or self.same_cases
        return bool(self.refused and (has_skills or has_cases)) and not is_stopped

    @property
    def skills_coming(self) -> set[str]:
        return {step.skill.name for step in self.drafts}

    @property
    def router(self) -> dict[str, Any]:
        return self.edits.get(self.assistant, AssistantEdit()).router.values

    @property
    def shelves(self) -> bool:
        return any(step.status == "shelved" for step in self.skills)

    @property
    def needs_change(self) -> bool:
        return bool(self.drafts or self.edits_cases or self.edits)

    @property
    def digest(self) -> str:
        """What the person was shown, and confirms."""
        steps = [[s.status, s.skill.name, s.skill.definition.digest] for s in self.skills]
        assistants = AssistantEdits(by_name=self.edits).data()
        return digest([self.is_first, steps, assistants, self.cases_shown])


def labelling_skills(files: SkillFiles | None) -> list[core.Skill]:
    """Those that a case may expect: the console's, live or not, and those imported with it."""
    known = {skill.name.lower(): skill for skill in known_skills().values()}
    for _, entry in files.entries if files else ():
        held = known.get(entry.skill.name.lower(), entry.skill)
        known[held.name.lower()] = held.replace(definition=entry.skill.definition)
    return list(known.values())


def plan_import(
    files: SkillFiles | None,
    cases: CaseFile | None,
    *,
    owner: str = "",
    source: str = "",
    choices: ImportChoices | None = None,
    actor: User,
) -> ImportPlan:
    choices = choices or ImportChoices()
    plan = ImportPlan(is_first=is_admin(actor) and live_release() is None, source=source)
    if files:
        planner = SkillPlanner(files, source, choices, owner, actor)
        plan.skills = planner.steps()
        plan.refused += [*files.refused, *planner.refused]
        plan.notes += [*files.notes, *planner.notes]
        _plan_assistants(plan, files, actor)
        begun = Change.objects.filter(state__in=OPEN, said__source__name=source).first()
        if source and begun and can_edit_change(actor, begun):
            plan.open_change = begun
    if cases:
        plan_cases(plan, _for_skills_that_arrive(cases, plan), plan.edits)
    if names := plan.renames:
        _plan_relabelling(plan, names)
    if choices.skip_refused and plan.can_go_on:
        plan.left_out, plan.refused = plan.refused, []
    return plan


def ground_of_plans() -> object:
    """Quick to read, and different whenever a plan could come out differently."""
    cases = EvalCase.objects.filter(retired=False).values_list("pk", Cast("case", TextField()))
    tables: tuple[type[Model], ...] = (
        Skill,
        Source,
        SourceTool,
        Deployment,
        PermissionLevel,
        Owner,
    )
    return (
        hash(tuple(cases)),
        set(Change.objects.filter(state__in=OPEN).values_list("pk", flat=True)),
        [each._default_manager.aggregate(Max("pk"), Count("pk")) for each in tables],
    )


def waiting_change(plan: ImportPlan) -> Change | None:
    """The open change that an earlier import of the same files made."""
    if not plan.needs_change:
        return None
    drafts = {step.skill.name: step.draft and step.draft.digest for step in plan.drafts}
    for change in Change.objects.filter(state__in=OPEN):
        proposal = Proposal(change)
        held = {d.skill.name: d.definition and d.definition.digest for d in proposal.drafts}
        edits = change.assistants.by_name if change.assistants else {}
        if (held, edits) == (drafts, plan.edits) and plan.has_cases_of(proposal):
            return change
    return None


def _for_skills_that_arrive(cases: CaseFile, plan: ImportPlan) -> CaseFile:
    """A test message is refused along with the new skill that it expects."""
    if not plan.refused:
        return cases
    known = {*known_skills(), *(step.skill.name for step in plan.skills)}
    kept = CaseFile(refused=list(cases.refused), notes=cases.notes)
    for place, case in cases.cases:
        if lacking := set(case.skills) - known:
            kept.refused.append(
                place.problem(Finding.of("import_skill_refused", name=min(lacking)))
            )
        else:
            kept.cases.append((place, case))
    return kept


def _plan_relabelling(plan: ImportPlan, names: dict[str, str]) -> None:
    """A renamed skill keeps its test messages."""
    rows = EvalCase.objects.filter(retired=False, skills__name__in=names).distinct()
    edits = {row: row.case for row in rows} | dict(plan.changed_cases)
    plan.changed_cases = [(row, relabelled(case, names)) for row, case in edits.items()]


def _plan_assistants(plan: ImportPlan, files: SkillFiles, actor: User) -> None:
    """Settings go to the assistant that the files name, which is added if it is new here."""
    live, whom = live_edition(), files.addressee or Addressee()
    if not re.fullmatch(NAME, whom.name):
        plan.refused.append(Problem(finding=Finding.of("assistant_name_invalid")))
        return
    held = next((each for each in live.assistants if each.name.lower() == whom.name.lower()), None)
    base = held or live.begin(whom.name, whom.way).replace(skills=())
    values = files.router.model_dump(exclude_unset=True) if files.router else {}
    way = whom.way if "way" in whom.model_fields_set else base.way
    own = base.replace(way=way, router=RouterEdit(values=values).applied_to(base.router))
    plan.assistant = own.name
    plan.states_way = own.name == MAIN and "way" in whom.model_fields_set
    wanted = {each.name: each for each in live.assistants}
    if is_admin(actor):
        wanted[own.name] = own
    elif own != held:
        plan.notes.append(Problem(finding=Finding.of("import_router")))
    if plan.is_first and own.name != MAIN and "embedder" in values:
        # A first release is compared with for ever, so `main` needs an embedder that loads too.
        embedder = own.router.model_dump(include={"embedder", "embedder_endpoint"})
        wanted[MAIN] = wanted[MAIN].replace(router=RouterSettings(**embedder))
    is_named = files.addressee is not None and own.name in wanted
    kinds = ("new", "changed", "same") if is_named else ("new",)
    enabled = {entry.skill.name.lower() for _place, entry in files.entries if entry.enabled}
    names = (step.skill.name for step in plan.skills if step.status in kinds)
    given = {name for name in names if name.lower() in enabled}
    for name in [own.name] if is_named else live.default_takers:
        wanted[name] = _with_skills(wanted[name], given)
    for name, each in wanted.items():
        wanted[name] = _with_skills(
            each, {new for old, new in plan.renames.items() if each.has(old)}
        )
    edits = {name: AssistantEdit.between(live.assistant(name), a) for name, a in wanted.items()}
    plan.edits = {name: edit for name, edit in edits.items() if edit != AssistantEdit()}


def _with_skills(assistant: Assistant, names: set[str]) -> Assistant:
    if assistant.skills is None:
        return assistant
    return assistant.replace(skills=tuple(sorted({*assistant.skills, *names})))


def laid_over(entry: Entry, live: core.Definition) -> core.Definition:
    """The definition with the fields that the entry gives, and no others, replaced."""
    given = {name: getattr(entry.skill.definition, name) for name in entry.given}
    if not entry.is_whole:
        if entry.skill.definition.description == live.description.strip():
            given.pop("wording", None)
        if given.get("parameters") == model_schema(live):
            del given["parameters"]
        # The console's own hints, coming back, say nothing new.
        extra = dict(given.get("extra", {}))
        if extra.get("annotations") == hints_of(live):
            del extra["annotations"]
            if entry.skill.definition.level == level_from_hints(hints_of(live)):
                given.pop("level", None)
        given["extra"] = live.extra | extra
    given.setdefault("attachments", tuple(a for a in live.attachments if line_in(a) is None))
    return live.replace(**given)
