"""The unit that is tested, published and rolled back: all skills, and how to route among them."""

from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from skills_app.core.record import Record, digest
from skills_app.core.skill import Skill

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
NO_EMBEDDER = "none"
# How the name of an embedder on a model server begins.
ON_A_SERVER = "openai:"

Style = Literal["tools", "json"]


class RouterSettings(Record):
    # Empty: the built-in router chooses.
    model: str = ""
    # The name of a model server that an admin has set up. Addresses and keys stay out of releases.
    endpoint: str = ""
    style: Style = "tools"
    # Empty: the router's own instructions.
    system_prompt: str = ""
    # Merged into every chat request, for servers that need, say, thinking switched off.
    request_fields: dict[str, Any] = {}
    # A fastembed model's name, "folder:PATH", "openai:MODEL" or "none".
    embedder: str = DEFAULT_EMBEDDER
    # The model server for an "openai:" embedder.
    embedder_endpoint: str = ""
    # How many skills the model is shown. 0 shows all.
    top_k: int = Field(default=5, ge=0)
    group_first: bool = False
    examples_shown: int = Field(default=2, ge=0)
    plain_descriptions: bool = False
    # Below this best score, the built-in router answers that no skill fits.
    min_score: float = Field(default=0.25, ge=0, le=1)
    # Below this confidence, a chat model's choice stands only with a score of `strong_score`.
    min_confidence: float = Field(default=0.5, ge=0, le=1)
    strong_score: float = Field(default=0.6, ge=0, le=1)

    @property
    def embeds_on_a_server(self) -> bool:
        return self.embedder.startswith(ON_A_SERVER)

    @property
    def servers(self) -> frozenset[str]:
        """The names of the model servers that customers' messages are sent to."""
        used = (self.model and self.endpoint, self.embeds_on_a_server and self.embedder_endpoint)
        return frozenset(name for name in used if name)

    @property
    def digest(self) -> str:
        return digest(self.data())


class RouterEdit(Record):
    """The router settings that a change sets. The others follow whatever is live."""

    values: dict[str, Any] = {}

    def applied_to(self, live: RouterSettings) -> RouterSettings:
        return RouterSettings.model_validate(live.data() | self.values)


class Catalogue(Record):
    skills: tuple[Skill, ...] = ()
    router: RouterSettings = RouterSettings()

    @cached_property
    def by_name(self) -> dict[str, Skill]:
        return {skill.name: skill for skill in self.skills}

    @cached_property
    def skills_digest(self) -> str:
        """Covers what can change a decision: not version numbers, titles, owners or order."""
        return digest(
            [
                [name, s.definition.digest, s.permission.confirm, s.permission.allow_guesses]
                for name, s in sorted(self.by_name.items())
            ]
        )

    @property
    def digest(self) -> str:
        return digest([self.skills_digest, self.router.digest])
