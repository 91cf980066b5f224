"""The three texts that a passage can have."""

from enum import StrEnum


class Layer(StrEnum):
    """In the order of trust."""

    HUMAN_FEEDBACK = "human_feedback"
    ENTITY = "entity"
    TEXT = "text"
