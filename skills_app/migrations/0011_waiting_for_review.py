"""Rules and titles that would have gone out with the next release now wait in changes of their own.

So does the new default, that a skill which changes data guesses nothing.
"""

from typing import Any

from django.db import migrations

from skills_app.core.text import has_chinese

RULES = ("rank", "approvals", "confirm", "allow_guesses")
# A title and a note, in English and in Chinese.
ASKING = (
    (
        "Ask for details before changing data",
        "Skills that change data could act on a detail that the customer never gave, such as a "
        "made-up order number. With this change they ask for it. An upgrade proposed this.",
    ),
    (
        "修改数据前先追问信息项",
        "会修改数据的技能原先可以使用客户从未提供的信息项，例如编造的订单号。"
        "此变更让它们先追问。这是升级时提出的变更。",
    ),
)
UNPUBLISHED = (
    (
        "Titles and permission rules that were never published",
        "These were edited without a review, and would have gone out with the next release. An "
        "upgrade put them here.",
    ),
    (
        "尚未发布的标题和权限规则",
        "这些修改未经审核，原本会随下一个发布版一起上线。升级时把它们放到了这里。",
    ),
)


def describe_published_changes(apps: Any, schema_editor: Any) -> None:
    """Which made a release, and which of their approvals counted."""
    events = apps.get_model("skills_app", "AuditEvent").objects.filter(verb="publish")
    named = {event.target_id: (event.after or {}).get("approved_by") for event in events}
    made = set()
    changes = apps.get_model("skills_app", "Change").objects.filter(state="published")
    for change in list(changes.order_by("updated", "id")):
        changes.filter(pk=change.pk).update(made_release=change.release_id not in made)
        made.add(change.release_id)
        run = change.runs.filter(state="finished").order_by("-id").first()
        verdicts = change.reviews.exclude(verdict="comment").order_by("id")
        latest = {review.author_id: review for review in verdicts}
        standing = [
            review
            for review in latest.values()
            if run
            and review.verdict == "approve"
            and review.change_digest == run.fingerprint.change
        ]
        # The audit record has people's names as they were, so it tells only while none is renamed.
        names = named.get(str(change.pk)) or []
        counted = [each for each in standing if (each.author.name or each.author.username) in names]
        change.approvals.set(counted if names and len(counted) == len(names) else standing)


def hold_for_review(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("skills_app", name).objects

    now = rows("Deployment").order_by("-id").first()
    served = (
        [release.snapshot.catalogue for release in (now.canary, now.release) if release]
        if now
        else []
    )
    # Pages follow live. What a trial has was reviewed with it, and follows if it is promoted.
    skills = {skill.name: skill for catalogue in served for skill in catalogue.skills}
    levels = {skill.permission.level: skill.permission for c in served for skill in c.skills}
    newest = {skill.name: skill for catalogue in served[::-1] for skill in catalogue.skills}
    newest_levels = {s.permission.level: s.permission for c in served[::-1] for s in c.skills}
    in_chinese = 2 * sum(has_chinese(s.definition.description) for s in skills.values()) > len(
        skills
    )
    opened: dict[Any, Any] = {}

    def change(texts: Any) -> Any:
        if texts not in opened:
            title, note = texts[in_chinese]
            author = rows("User").get(username="command line")
            opened[texts] = rows("Change").create(
                title=title, note=note, state="review", author=author
            )
        return opened[texts]

    for row in list(rows("Skill").all()):
        if row.name in skills:
            if row.title and row.title != newest[row.name].title:
                rows("LabelEdit").create(change=change(UNPUBLISHED), skill=row, title=row.title)
            rows("Skill").filter(pk=row.pk).update(title=skills[row.name].title)
    for row in list(rows("PermissionLevel").all()):
        same = rows("PermissionLevel").filter(pk=row.pk)
        if row.key not in levels:
            same.filter(key="write").update(allow_guesses=False)
            continue
        held = newest_levels[row.key]
        if edited := {r: getattr(row, r) for r in RULES if getattr(row, r) != getattr(held, r)}:
            rows("LevelEdit").create(change=change(UNPUBLISHED), level=row, rules=edited)
        if row.key == "write" and held.allow_guesses and row.allow_guesses:
            rows("LevelEdit").create(
                change=change(ASKING), level=row, rules={"allow_guesses": False}
            )
        same.update(**{rule: getattr(levels[row.key], rule) for rule in RULES})


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0010_reviewed_labels_and_levels")]
    operations = [
        migrations.RunPython(describe_published_changes, migrations.RunPython.noop),
        migrations.RunPython(hold_for_review, migrations.RunPython.noop),
    ]
