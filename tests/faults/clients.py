"""The requests of the workload. Each notes in the history what it asked for and what it was told."""

from tests.faults.history import NEVER, Read, Removal, numbers_in, role_of, text_of


class Clients:
    def __init__(self, history, caller):
        self.history = history
        self.acknowledged = 0
        self._call, self._now = caller.call, history.now

    async def append(self, random, session, count, ack=None):
        write = self.history.new_write(session, count)
        turns = [_turn(number) for number in write.turns]
        body = turns[0] if count == 1 else {"events": turns}
        body |= {"ownerId": session.owner, "idempotencyKey": f"w{write.turns.start}"}
        await self._write(random, f"{_path(session)}/events", body, [write], ack)

    async def append_many(self, random, counts):
        """To several sessions of one store."""
        writes = [self.history.new_write(session, count) for session, count in counts.items()]
        events = [
            _turn(number) | {"sessionId": w.session.id, "ownerId": w.session.owner, "idempotencyKey": f"t{number}"}
            for w in writes
            for number in w.turns
        ]
        await self._write(random, f"{writes[0].session.store}/events", {"events": events}, writes)

    async def replace(self, random, session, count):
        write = self.history.new_write(session, count)
        removal = self._begin_removal([session], erases=False, spares=write)
        body = {"events": list(map(_turn, write.turns)), "ownerId": session.owner, "idempotencyKey": f"r{write.began}"}
        if (await self._call(random, "PUT", f"{_path(session)}/events", body, expect=[200])).status:
            # The key makes a late attempt harmless.
            removal.acknowledged = removal.settled = write.acknowledged = write.readable = self._now()
            self.acknowledged += count

    async def intrude(self, random, session):
        """Write to, and read, a session that exists and is another owner's."""
        write = self.history.new_write(session, 1)
        write.refused, intruder = True, {"ownerId": "intruder"}
        await self._call(random, "POST", f"{_path(session)}/events", _turn(write.turns[0]) | intruder, expect=[403])
        await self._call(random, "POST", f"{_path(session)}/context", intruder, expect=[403])

    async def delete_turn(self, random, write, turn):
        removal = self._begin_removal([write.session], erases=True, turn=turn)
        path = f"{_path(write.session)}/events/{write.event_ids[turn - write.turns.start]}"
        reply = await self._call(random, "DELETE", path, expect=[204, 404])
        if reply.status == 404 and not reply.doubtful:
            write.session.removals.remove(removal)  # so the turn is still owed, and found to be lost
        elif reply.status:
            removal.acknowledged = self._now()

    async def delete_session(self, random, session, forget):
        await self._delete(random, f"{_path(session)}?forget={str(forget).lower()}", [session], forget)

    async def delete_owner(self, random, sessions):
        await self._delete(random, f"{sessions[0].store}/owners/{sessions[0].owner}", sessions, True)

    async def read(self, random, session, last=None):
        began, query = self._now(), f"&last={last}" if last else ""
        path = f"{_path(session)}?includeSummarisedEvents=true{query}"
        status, body, _ = await self._call(random, "GET", path, expect=[200, 404])
        if status:
            events = body["events"] if status == 200 else []
            said = [(event["role"].lower(), event["content"][0]["text"]) for event in events]
            read = self._note_read(session, began, said, whole=last is None or len(events) < last)
            read.event_ids = [event["eventId"] for event in events]
            read.quoted = numbers_in((body.get("summary") or {}).get("text", ""))

    async def read_context(self, random, session, recall):
        began = self._now()
        request = {"ownerId": session.owner, "window": random.randint(1, 5), "recall": recall, "query": "my dog"}
        status, body, _ = await self._call(random, "POST", f"{_path(session)}/context", request, expect=[200])
        if status:
            shown = body["messages"][len(body["messages"]) - body["shownTurns"] :]
            read = self._note_read(session, began, [(message["role"], message["content"]) for message in shown])
            read.quoted, read.facts = numbers_in(body.get("summary") or ""), []
            for item in body["memories"]:
                (read.facts if item["kind"] == "fact" else read.quoted).extend(numbers_in(item["text"]))

    async def _write(self, random, path, body, writes, ack=None):
        """Some writers wait only for the log, some never try again, and some repeat what was acknowledged."""
        to_log = ack == "log" or random.random() < 0.15
        retry, repeat = random.random() > 0.05, random.random() < 0.02
        body["ack"], expect = ("log", [202]) if to_log else ("fold", [201])
        status, reply, _ = await self._call(random, "POST", path, body, expect=expect, retry=retry)
        if not status:
            return
        if reply.get("errors"):  # each session's outcome is left open
            if any(error["status"] != 429 for error in reply["errors"]):
                self.history.surprises.append(f"{path} refused {reply['errors']}")
            return
        now, events = self._now(), iter(reply.get("events") or [reply["event"]])
        for write in writes:
            write.acknowledged = now
            self.acknowledged += len(write.turns)
            if not to_log:
                write.readable, write.event_ids = now, [next(events)["eventId"] for _ in write.turns]
        if repeat:
            await self._call(random, "POST", path, body, expect=expect)

    async def _delete(self, random, path, sessions, erases):
        removal = self._begin_removal(sessions, erases=erases)
        reply = await self._call(random, "DELETE", path, expect=[204])
        if reply.status:
            removal.acknowledged = self._now()
            removal.settled = NEVER if reply.doubtful else removal.acknowledged

    def _begin_removal(self, sessions, **what):
        removal = Removal(self._now(), **what)
        for session in sessions:
            session.removals.append(removal)
        return removal

    def _note_read(self, session, began, said, whole=False):
        read = Read(began, self._now(), [], whole)
        for role, text in said:
            numbers = numbers_in(text)
            read.turns += numbers
            read.garbled += not numbers or (role, text) != (role_of(numbers[0]), text_of(numbers[0]))
        session.reads.append(read)
        return read


def _path(session):
    return f"{session.store}/sessions/{session.id}"


def _turn(number):
    return {"role": role_of(number), "content": text_of(number)}
