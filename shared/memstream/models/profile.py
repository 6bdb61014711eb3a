"""A profile: the few things about a user that belong in every context."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from memstream.models.fields import Label

_Labels = Annotated[list[Label], Field(max_length=100)]


class Profile(BaseModel):
    name: str | None = None
    location: str | None = None
    preferences: list[str] = Field(default_factory=list)
    interests: list[str] = Field(default_factory=list)
    goals: list[str] = Field(default_factory=list)
    projects: list[str] = Field(default_factory=list)
    expertise_level: str | None = None
    communication_style: str | None = None
    constraints: list[str] = Field(default_factory=list)


class ProfileEdit(BaseModel):
    """A value set here wins over what memories say. Null hands the field back to them."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    name: Label | None = None
    location: Label | None = None
    preferences: _Labels | None = None
    interests: _Labels | None = None
    goals: _Labels | None = None
    projects: _Labels | None = None
    expertise_level: Label | None = None
    communication_style: Label | None = None
    constraints: _Labels | None = None
