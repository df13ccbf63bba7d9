"""What each model reports of its work."""

from mesa import Model


class TalliedModel(Model):
    turns = 0

    def neighbours(self) -> float | None:
        """The mean over all agents, in a model whose agents have neighbours."""
        return None
