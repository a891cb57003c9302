"""An import from uploaded files, which are held while it is previewed."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from skills_app.actions.changes.cases import require_case_author
from skills_app.actions.changes.changes import require_editor
from skills_app.actions.releases.imports import (
    Imported,
    import_files,
    settle_embedder,
    source_to_import_into,
)
from skills_app.analysis.import_choices import ImportChoices
from skills_app.core.finding import BadInput, Finding, Problem, at
from skills_app.core.lint.secrets import held_in_text, secret_errors
from skills_app.core.skill import Skill
from skills_app.formats.archives import zipped
from skills_app.formats.cases.folders import split_cases
from skills_app.formats.cases.read import CaseFile, inspect_cases
from skills_app.formats.files import Files, from_uploads
from skills_app.formats.skills.found import SkillFiles
from skills_app.formats.skills.left_out import fit_to_store, is_stand_in
from skills_app.formats.skills.read import inspect_import
from skills_app.formats.tables import Layout
from skills_app.formats.text import Decoder, Tell, known_encoding
from skills_app.models import Owner, Upload, User
from skills_app.queries.catalogue import live_edition
from skills_app.queries.imports import ImportPlan, labelling_skills, plan_import
from skills_app.wire.files import checked_size


def stage_upload(
    skills: Sequence[tuple[str, bytes]],
    cases: tuple[str, bytes] | None,
    *,
    owner: Owner | None,
    encoding: str = "",
    source: str = "",
    actor: User,
) -> Upload:
    require_case_author(actor)
    upload = Upload(author=actor, owner=owner, encoding=known_encoding(encoding))
    if skills:
        require_editor(actor)
        files = from_uploads(skills).decoded_by(Decoder(upload.encoding))
        upload.source = source_to_import_into(source, actor)
        if not cases:
            files, cases = split_cases(files)
        upload.skills = checked_size(zipped(_without_secrets(files)))
    if cases:
        with at(cases[0]):
            upload.cases_name, upload.cases = cases[0], checked_size(cases[1])
    upload.save()
    return upload


def choose_columns(upload: Upload, layout: Layout) -> None:
    upload.layout = list(layout)
    upload.save(update_fields=["layout"])


def choose_encoding(upload: Upload, encoding: str) -> None:
    upload.encoding = known_encoding(encoding)
    upload.save(update_fields=["encoding"])


def choose(upload: Upload, **answers: Any) -> None:
    """Add to the upload's `ImportChoices`."""
    held = (upload.choices or ImportChoices()).model_dump()
    merged = {key: held[key] | v if isinstance(v, dict) else v for key, v in answers.items()}
    upload.choices = ImportChoices(**held | merged)
    upload.save(update_fields=["choices"])


def preview_upload(upload: Upload, tell: Tell | None = None) -> ImportPlan:
    """What importing the upload would do. Raises `BadInput` if a file cannot be read at all."""
    return plan_import(*_read(upload, tell), **_terms(upload), actor=upload.author)


def import_upload(upload: Upload, *, previewed: str, actor: User) -> Imported:
    title = _("Tools from %s") % upload.source if upload.source else _("Import")
    return import_files(
        *_read(upload), title=title, **_terms(upload), previewed=previewed, actor=actor
    )


def _without_secrets(files: Files) -> dict[str, bytes]:
    """The files as they may be stored, with no secrets.

    Raises `BadInput` for a secret in a skill's own text, unless that is live already.
    """
    found, live, refused = inspect_import(files, ""), live_edition().by_name, list[Problem]()
    for place, entry in found.entries:
        if errors := list(secret_errors(entry.skill)):
            known = _values(live[entry.skill.name]) if entry.skill.name in live else set()
            if not known or _values(entry.skill) - known:
                refused += map(place.problem, errors)
    if refused:
        raise BadInput(*refused)
    imported = str([found.router, *(entry.skill.data() for _place, entry in found.entries)])
    stored = fit_to_store(files, found.sources, found.left_out, imported)
    # An attachment may be written with escapes, which hide it from a search of the bytes.
    if found.left_out:
        again = inspect_import(Files(files.paths, stored.get), "")
        if kept := [each.path for each in again.left_out if not is_stand_in(each)]:
            raise BadInput(Problem(file=kept[0], finding=Finding.of("secret_not_storable")))
    return stored


def _values(skill: Skill) -> set[str]:
    return {value for held in held_in_text(skill.definition) for value in held.values}


def _terms(upload: Upload) -> dict[str, Any]:
    owner = upload.owner.name if upload.owner else ""
    return {"owner": owner, "source": upload.source, "choices": upload.choices}


def _read(upload: Upload, tell: Tell | None = None) -> tuple[SkillFiles | None, CaseFile | None]:
    files = cases = None
    decoder = Decoder(upload.encoding, tell)
    if upload.skills is not None:
        held = from_uploads([("skills.zip", bytes(upload.skills))])
        files = inspect_import(held.decoded_by(decoder), "")
    if upload.cases is not None:
        layout = Layout(*upload.layout) if upload.layout else None
        known = labelling_skills(files)
        cases = inspect_cases(
            upload.cases_name, bytes(upload.cases), known, chosen=layout, decoder=decoder
        )
    if files and files.entries and upload.author.is_superuser:
        settle_embedder(files)
    return files, cases
