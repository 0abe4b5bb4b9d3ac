import base64
import os
import ssl
import subprocess
import sys
import tempfile
import unittest

import grpc
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from abl_plugin import abl_pb2 as pb
from abl_plugin.server import _identity

PLUGIN = [sys.executable, "-c", "from abl_plugin.function import *; serve_function('f', lambda *_: None)"]


def identity() -> tuple[bytes, bytes]:
    key, certificate = _identity()
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), certificate.public_bytes(Encoding.PEM)


def call(handshake: str, method: str, key: bytes | None, certificate: bytes | None) -> bytes:
    *_, path, _, announced = handshake.strip().split("|")
    plugin = ssl.DER_cert_to_PEM_cert(base64.b64decode(announced + "==")).encode()
    credentials = grpc.ssl_channel_credentials(plugin, key, certificate)
    with grpc.secure_channel(f"unix:{path}", credentials, [("grpc.ssl_target_name_override", "localhost")]) as channel:
        return channel.unary_unary(method)(b"", timeout=30)


class ServerTest(unittest.TestCase):
    def test_only_the_host_is_served(self) -> None:
        host, folder = identity(), self.enterContext(tempfile.TemporaryDirectory())
        env = os.environ | {
            "ABL_PLUGIN": "backend",
            "PLUGIN_CLIENT_CERT": host[1].decode(),
            "PLUGIN_UNIX_SOCKET_DIR": folder,
        }
        plugin = self.enterContext(
            subprocess.Popen(PLUGIN, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        self.addCleanup(plugin.kill)
        assert plugin.stdout
        handshake, describe = plugin.stdout.readline(), "/abl.v1.Backend/Describe"
        for key, certificate in [(None, None), identity()]:
            self.assertRaises(grpc.RpcError, call, handshake, describe, key, certificate)
        self.assertEqual(pb.Description.FromString(call(handshake, describe, *host)).name, "f")
        call(handshake, "/plugin.GRPCController/Shutdown", *host)
        self.assertEqual(plugin.wait(30), 0)

    def test_a_plugin_that_is_run_by_hand_says_so(self) -> None:
        self.assertIn("abl plugins test", subprocess.run(PLUGIN, capture_output=True, text=True, check=False).stderr)
