"""Hugging Face's hub on loopback, with a tiny network to download; and a SOCKS proxy to it."""

import hashlib
import json
import os
import socket
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

import numpy as np

from foreword.neural.sizes import SMALL

WIDTH = 128


def tiny_network():
    from safetensors.numpy import save

    config = {"model_type": "llama", "tie_word_embeddings": True, "rms_norm_eps": 1e-5}
    config |= {"hidden_size": WIDTH, "vocab_size": WIDTH, "num_hidden_layers": 0}
    config |= {"num_attention_heads": 2, "num_key_value_heads": 2, "rope_theta": 10_000}
    tensors = {
        "model.embed_tokens.weight": np.eye(WIDTH, dtype=np.float32),
        "model.norm.weight": np.ones(WIDTH, np.float32),
    }
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": b"{}",
        "model.safetensors": save(tensors),
    }


class _Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        self.server.requests.append((self.command, name, self.headers))
        if name in self.server.refused or name not in self.server.files:
            self.send_error(403)
            return
        data = self.server.files[name]
        digest = hashlib.sha256(data).hexdigest()
        self.send_response(200)
        self.send_header("Content-Length", len(data))
        self.send_header("ETag", f'"{digest}"')
        self.send_header("X-Repo-Commit", SMALL.revision)
        if name.endswith(".safetensors"):  # the real hub offers each large file through Xet
            self.send_header("X-Xet-Hash", digest)
            self.send_header("Link", f'<{self.server.address}/xet-read-token>; rel="xet-auth"')
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data)

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


class _Socks(StreamRequestHandler):
    """It connects to the hub, whatever address it is asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])  # the ways to authenticate
        self.wfile.write(b"\5\0")
        is_named = self.rfile.read(4)[3] == 3
        self.rfile.read((self.rfile.read(1)[0] if is_named else 4) + 2)
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        self.server.connections += 1
        with socket.create_connection(self.server.hub_address) as hub:
            while (line := self.rfile.readline()).strip():
                hub.sendall(line)
            hub.sendall(b"\r\n")
            self.wfile.write(hub.makefile("rb").read())


@contextmanager
def _serving(server):
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fake_hub():
    hub = ThreadingHTTPServer(("127.0.0.1", 0), _Hub)
    hub.address = f"http://127.0.0.1:{hub.server_port}"
    hub.files, hub.refused, hub.requests = tiny_network(), set(), []
    return _serving(hub)


def socks_proxy(hub):
    proxy = ThreadingTCPServer(("127.0.0.1", 0), _Socks)
    proxy.hub_address, proxy.connections = hub.server_address, 0
    return _serving(proxy)


def users_environment(hub, home):
    """Return an environment with a token, and with no local settings for the hub or a proxy."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("HF_") and not name.lower().endswith("_proxy")
    }
    return kept | {"HF_ENDPOINT": hub.address, "HF_HOME": str(home), "HF_TOKEN": "hf_private"}
