"""Turns a filter into a condition on `turnlog.resolved_memories AS memory`."""

from collections.abc import Iterator

import msgspec

from turnlog.errors import Invalid
from turnlog.events.event import zoned
from turnlog.events.keys import owner_key
from turnlog.events.store import Store
from turnlog.wire.memory_filter import AttributeFilter, MemoryFilter, TagFilter, TimeFilter
from turnlog.wire.paging import choose

# The rows, named `copy`, that are merged into the row named `memory`.
IS_COPY = """
copy.owner = memory.owner AND copy.fingerprint = memory.fingerprint
    AND copy.namespace IS NOT DISTINCT FROM memory.namespace
"""

_SESSIONS = f"""
CASE WHEN memory.fingerprint IS NULL THEN ARRAY[memory.session_id]
ELSE ARRAY(SELECT session_id FROM turnlog.live_memories AS copy WHERE {IS_COPY}) END
"""
_LOWER = "ARRAY(SELECT lower(tag) FROM unnest({}) AS tag)"
_COMPARISONS = {"eq": "=", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}


class Arguments(list[object]):
    """A statement's arguments. Calling it adds one, and gives its placeholder."""

    def __call__(self, value: object) -> str:
        self.append(value)
        return f"${len(self)}"


def condition(store: Store, wanted: MemoryFilter | None, argument: Arguments) -> str:
    """Raises Invalid for a filter that cannot be meant."""
    if wanted is None:
        return f"memory.store = {argument(store.key)}"
    if wanted.unnamespaced and (wanted.namespace_id or wanted.namespace):
        raise Invalid("`filter.unnamespaced` cannot go with a namespace filter.")
    always = [_owners(store, wanted.owner_id, argument)]
    if wanted.unnamespaced:
        always.append("memory.namespace IS NULL AND memory.label IS NULL")
    joint = " OR " if choose("filter.op", wanted.op, ("ALL", "ANY")) == "ANY" else " AND "
    if others := list(_others(wanted, argument)):
        always.append(joint.join(f"({other})" for other in others))
    return " AND ".join(f"({part})" for part in always)


def _owners(store: Store, wanted: TagFilter | None, argument: Arguments) -> str:
    """An owner's key implies the store. Leaving the store out keeps the planner on the owner's index."""
    parts = []
    if wanted is None or not (wanted.eq or wanted.in_ or wanted.all):
        parts.append(f"memory.store = {argument(store.key)}")
    for operator, owners in _operators("ownerId", wanted) if wanted else ():
        keys = [owner_key(store.id, owner) for owner in owners]
        if operator == "in":
            parts.append(f"memory.owner = ANY ({argument(keys)})")
        else:
            parts += [f"memory.owner {'<>' if operator == 'ne' else '='} {argument(key)}" for key in keys]
    return " AND ".join(parts)


def _others(wanted: MemoryFilter, argument: Arguments) -> Iterator[str]:
    if wanted.session_id:
        yield _tags("sessionId", wanted.session_id, _SESSIONS, "{}", argument)
    for name, tags, held in (
        ("memoryType", wanted.memory_type, "ARRAY[lower(memory.memory_type)]"),
        ("namespace", wanted.namespace, "ARRAY[lower(memory.label)]"),
        ("topics", wanted.topics, _LOWER.format("memory.topics")),
    ):
        if tags:
            yield _tags(name, tags, held, _LOWER, argument)
    if wanted.namespace_id:
        given = _operators("namespaceId", wanted.namespace_id)
        yield " AND ".join(f"memory.namespace = ANY ({argument(values)})" for _, values in given)
    if wanted.created_at:
        yield _times(wanted.created_at, argument)
    for name, attribute in (wanted.attributes or {}).items():
        yield _attribute(name, attribute, argument)


def _operators(name: str, wanted: msgspec.Struct) -> list[tuple[str, list[str]]]:
    given = msgspec.to_builtins(wanted)
    if not given:
        raise Invalid(f"`filter.{name}` needs an operator, such as `eq`.")
    return [(operator, value if isinstance(value, list) else [value]) for operator, value in given.items()]


def _tags(name: str, wanted: TagFilter, held: str, folded: str, argument: Arguments) -> str:
    """`held` is the array of a memory's values, and `folded` brings the wanted ones to the same letter case."""
    parts = []
    for operator, values in _operators(name, wanted):
        array = folded.format(f"{argument(values)}::text[]")
        parts.append(f"{'NOT ' * (operator == 'ne')}({held} {'@>' if operator == 'all' else '&&'} {array})")
    return " AND ".join(parts)


def _times(wanted: TimeFilter, argument: Arguments) -> str:
    parts = []
    for operator, _ in _operators("createdAt", wanted):
        moment = getattr(wanted, operator)
        seconds = zoned(moment).timestamp()  # the driver fails at the calendar's ends
        parts.append(f"memory.created_at {_COMPARISONS[operator]} to_timestamp({argument(seconds)})")
    return " AND ".join(parts)


def _attribute(name: str, wanted: AttributeFilter, argument: Arguments) -> str:
    given = list(msgspec.to_builtins(wanted).values())
    if len(given) != 1:
        raise Invalid(f"`filter.attributes.{name}` needs exactly one of `string`, `number`, `boolean` and `list`.")
    return f"memory.attributes @> {argument(msgspec.json.encode({name: given[0]}).decode())}::text::jsonb"
