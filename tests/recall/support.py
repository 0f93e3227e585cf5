"""What the recall tests share."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from turnlog.settings import Settings

DEFAULT_MODEL = Settings().embedding_model

# Sessions that have nothing to do with what the tests ask about.
SMALL_TALK = [
    ["Could you proofread a letter to the council?", ("assistant", "Of course. Paste it here and I will go over it.")],
    ["The printer in the hall keeps jamming.", ("assistant", "Damp paper is the usual cause, so try a fresh ream.")],
    ["How long should lentils simmer?", ("assistant", "About twenty minutes for red ones, and forty for green.")],
]


async def texts(turnlog, query, owner="ana", **options):
    return [item.text for item in (await turnlog.recall(owner, query, **options)).items]


async def cited(turnlog, query, owner="ana", **options):
    return [event_id for item in (await turnlog.recall(owner, query, **options)).items for event_id in item.event_ids]


class ScriptedEmbeddings:
    """An OpenAI-compatible endpoint. Words of one group in `synonyms` mean the same, and other words nothing alike."""

    def __init__(self, *synonyms, size=256):
        self.size, self.status = size, 200
        self.inputs, self.keys = [], set()
        self.answering = threading.Event()
        self.answering.set()
        self._meanings = {word: group for group in synonyms for word in group.split()}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self

    def settings(self, name="scripted"):
        return {"embedding_url": f"http://127.0.0.1:{self._server.server_port}/v1", "embedding_model": name}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def vector(self, model, text):
        vector = [0.0] * self.size
        for word in text.lower().split():
            word = word.strip(".,?!")
            meaning = self._meanings.get(word)
            dimension = random.Random(f"{model} {meaning or word}").randrange(self.size)
            vector[dimension] += 5 if meaning else 1
        return vector


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model, body = self.server.model, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model.inputs += body["input"]
        model.keys.add(self.headers["Authorization"])
        model.answering.wait()
        data = [{"index": n, "embedding": model.vector(body["model"], text)} for n, text in enumerate(body["input"])]
        reply = {"data": data[::-1]} if model.status == 200 else {"error": {"message": str(body["input"])}}
        raw = json.dumps(reply).encode()
        self.send_response(model.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(raw)))
        self.end_headers()
        self.wfile.write(raw)

    def log_message(self, *_):
        pass
