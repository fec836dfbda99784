"""A small LSP client that shares no code with the server's library. Benchmarks use it too."""

import json
import queue
import subprocess
import tempfile
import threading
from itertools import count

import psutil


class Client:
    def __init__(self, command=("foreword", "serve"), env=None):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self._log, env=env)
        self.received = []  # the server's notifications and requests
        self.replies = {}  # to requests that were sent with a name for an id
        self.configuration = None  # the answer to workspace/configuration, if there is to be one
        self.accepts_progress = True
        self._inbox = queue.SimpleQueue()
        self._serials = count(1)
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._log.close()

    def start(self, options=None, folders=(), **capabilities):
        workspace = [{"uri": folder.as_uri(), "name": folder.name} for folder in folders]
        reply = self.request(
            "initialize",
            processId=None,
            rootUri=None,
            workspaceFolders=workspace or None,
            initializationOptions=options,
            capabilities={"window": {"workDoneProgress": True}, **capabilities},
        )
        self.notify("initialized")
        return reply["capabilities"]

    def send(self, **message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, **params):
        self.send(method=method, params=params)

    def reply_to(self, method, **params):
        serial = next(self._serials)
        self.send(id=serial, method=method, params=params or None)
        while "method" in (message := self._receive()) or message["id"] != serial:
            pass
        return message

    def request(self, method, **params):
        reply = self.reply_to(method, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, text, uri="untitled:a", language="markdown"):
        item = {"uri": uri, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=item)

    def insert(self, text, line, column, uri="untitled:a"):
        at = {"line": line, "character": column}
        self.change({"range": {"start": at, "end": at}, "text": text}, uri)

    def change(self, change, uri="untitled:a"):
        document = {"uri": uri, "version": next(self._serials)}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    def items(self, line, column, uri="untitled:a", method="completion", trigger=1):
        reply = self.request(
            f"textDocument/{method}",
            textDocument={"uri": uri},
            position={"line": line, "character": column},
            context={"triggerKind": trigger},
        )
        return reply["items"]

    def labels(self, *where, **options):
        return [item["label"] for item in self.items(*where, **options)]

    def params_of(self, method):
        return [message["params"] for message in self.received if message["method"] == method]

    @property
    def messages(self):
        return [params["message"] for params in self.params_of("window/showMessage")]

    @property
    def is_busy(self):
        kinds = [params["value"]["kind"] for params in self.params_of("$/progress")]
        return len(self.params_of("window/workDoneProgress/create")) > kinds.count("end")

    def wait_until_idle(self):
        self.items(0, 0, uri="untitled:never-opened")
        while self.is_busy:
            self._receive()

    @property
    def workers(self):
        """The server's workers. On Windows, the process that was started is only a launcher."""
        descendants = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in descendants if "--multiprocessing-fork" in child.cmdline()]

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def _receive(self):
        message = self._inbox.get(timeout=120)
        assert message, f"the server has gone:\n{self.log}"
        if "method" in message:
            self.received.append(message)
            if message["method"] == "window/workDoneProgress/create" and self.accepts_progress:
                self.send(id=message["id"], result=None)
            elif message["method"] == "workspace/configuration" and self.configuration is not None:
                self.send(id=message["id"], result=[self.configuration])
        elif isinstance(message["id"], str):
            self.replies[message["id"]] = message.get("result")
        return message

    def _read(self):
        length = 0
        for header in self.process.stdout:
            if header.startswith(b"Content-Length:"):
                length = int(header.split(b":")[1])
            elif header == b"\r\n":
                self._inbox.put(json.loads(self.process.stdout.read(length)))
        self._inbox.put(None)
