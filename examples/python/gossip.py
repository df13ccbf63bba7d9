"""The bundled `gossip`: whoever hears the news passes it on."""

from dataclasses import dataclass
from typing import ClassVar, Self

import dunlin

REPEAT = 0


@dataclass
class Rumour:
    pass


@dunlin.algorithm("gossip")
@dataclass
class Gossip:
    """Passes the news on when it first hears it."""

    ATTRIBUTES: ClassVar = {"informed": bool, "informed_at_s": float}
    Message = Rumour
    # With the name and the fields of Rust's message, the two hear each other.
    MESSAGE_NAME = "dunlin.gossip"

    @dataclass
    class Params:
        source: str
        every: dunlin.Duration | None = dunlin.param(None, "How often it repeats the news.")

    @classmethod
    def check(cls, world: dunlin.Overview[Params]) -> None:
        if world.params.every == 0:
            raise dunlin.Refusal("expected a duration above 0", "every")
        world.agent_for("source", world.params.source)

    @classmethod
    def new(cls, ctx: dunlin.Context[Params]) -> Self:
        agent = cls()
        ctx.set("informed", False)
        if ctx.name == ctx.params.source:
            agent.learn_and_pass_on(ctx)
        return agent

    def on_timer(self, ctx: dunlin.Context[Params], timer: int) -> None:
        ctx.broadcast(Rumour())

    def on_message(self, ctx: dunlin.Context[Params], message: dunlin.Received[Rumour]) -> None:
        if not ctx.get("informed"):
            self.learn_and_pass_on(ctx)

    def learn_and_pass_on(self, ctx: dunlin.Context[Params]) -> None:
        ctx.set("informed", True)
        ctx.set("informed_at_s", ctx.now)
        ctx.broadcast(Rumour())
        if every := ctx.params.every:
            ctx.set_periodic_timer(REPEAT, every, every)
