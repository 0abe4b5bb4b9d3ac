"""go-plugin's handshake, and gRPC over mutual TLS."""

import base64
import datetime
import os
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

import grpc
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from . import abl_pb2 as pb
from .backend import Backend, Mistake

PROTOCOL = 1
LARGEST_MESSAGE = 2**31 - 1


def serve(backend: Backend[Any]) -> NoReturn:
    """Offers a backend to the abl that started this process, and exits when told to.

    Nothing may print to standard output before this call. A host that dies takes its plugins with it.
    """
    if os.environ.get("ABL_PLUGIN") != "backend":
        sys.exit(f"This is a plugin, which abl starts itself. Try: abl plugins test {os.path.abspath(sys.argv[0])}")
    stopped = threading.Event()
    # One worker keeps the calls in turn. gRPC refuses a health check without it, and that counts as an answer.
    server = grpc.server(
        ThreadPoolExecutor(max_workers=1),
        handlers=[*_services(backend), _controller(stopped)],
        options=[("grpc.max_receive_message_length", LARGEST_MESSAGE)],
    )
    key, certificate = _identity()
    address = _listen(server, _credentials(key, certificate))
    server.start()
    announced = base64.b64encode(certificate.public_bytes(Encoding.DER)).decode().rstrip("=")
    print(f"1|{PROTOCOL}|{address}|grpc|{announced}", flush=True)
    sys.stdout = sys.stderr  # which reaches the host's log
    stopped.wait()
    server.stop(grace=0.1).wait()
    sys.exit()


def _services(backend: Backend[Any]) -> list[grpc.GenericRpcHandler]:
    return [
        grpc.method_handlers_generic_handler(
            service.full_name,
            {
                method.name: _handler(getattr(backend, method.name), getattr(pb, method.input_type.name))
                for method in service.methods
                if hasattr(backend, method.name)
            },
        )
        for service in pb.DESCRIPTOR.services_by_name.values()
    ]


def _handler(method: Callable[[Any], Any], request_type: Any) -> Any:
    def handle(request: Any, context: grpc.ServicerContext) -> bytes:
        try:
            return method(request).SerializeToString()
        except Mistake as mistake:
            code, text = grpc.StatusCode.INVALID_ARGUMENT, str(mistake)
        except Exception:  # noqa: BLE001 - the host reports it
            code, text = grpc.StatusCode.UNKNOWN, traceback.format_exc()
        return context.abort(code, text)

    return grpc.unary_unary_rpc_method_handler(handle, request_deserializer=request_type.FromString)


def _controller(stopped: threading.Event) -> grpc.GenericRpcHandler:
    def shut_down(_: pb.Empty) -> pb.Empty:
        stopped.set()
        return pb.Empty()

    return grpc.method_handlers_generic_handler("plugin.GRPCController", {"Shutdown": _handler(shut_down, pb.Empty)})


def _identity() -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate]:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
    builder = builder.not_valid_before(now - day).not_valid_after(now + 3650 * day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    return key, builder.sign(key, hashes.SHA256())


def _credentials(key: ec.EllipticCurvePrivateKey, certificate: x509.Certificate) -> grpc.ServerCredentials:
    """Admits only the host that started this process."""
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    host = os.environ["PLUGIN_CLIENT_CERT"].encode()
    return grpc.ssl_server_credentials(
        [(private, certificate.public_bytes(Encoding.PEM))], root_certificates=host, require_client_auth=True
    )


def _listen(server: grpc.Server, credentials: grpc.ServerCredentials) -> str:
    """Returns the network and the address, as the handshake has them."""
    if sys.platform == "win32":
        return f"tcp|127.0.0.1:{server.add_secure_port('127.0.0.1:0', credentials)}"
    path = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
    server.add_secure_port(f"unix:{path}", credentials)
    return f"unix|{path}"
