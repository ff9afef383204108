"""The web server, and who may talk to it.

It listens on loopback. Every address starts with a secret, which keeps out the machine's other
users; the Host header keeps out a site whose name was pointed at 127.0.0.1; and the Origin and
Sec-Fetch-Site headers keep out the other pages in the user's browser.
"""

import logging
import secrets
import socket
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from cspkit.errors import CspError, InputError
from cspkit.puzzles.crossword.editor.assistant import Assistant
from cspkit.puzzles.crossword.editor.routes import Editor
from cspkit.puzzles.crossword.editor.session import Session, Stale

LOOPBACK = "127.0.0.1"
MAX_REQUEST = 8_000_000
# Left to itself Flask asks the system, and Windows often says that a script is text/plain.
TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def listen(
    session: Session, assistant: Assistant, port: int = 0, font: str | None = None
) -> tuple[BaseWSGIServer, str]:
    """A server that is ready for `serve_forever`, and the address of its page."""
    try:  # Werkzeug would print its own advice and exit
        listener = socket.create_server((LOOPBACK, port))
    except OSError:
        raise InputError(f"port {port} cannot be used; choose another, or none") from None
    with listener:
        port, secret = listener.getsockname()[1], secrets.token_hex(16)
        app = application(Editor(session, assistant, font), port, secret)
        server = make_server(LOOPBACK, port, app, threaded=True, fd=listener.fileno())
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # not a line for each key
    return server, f"http://{LOOPBACK}:{port}/{secret}/"


def application(editor: Editor, port: int, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    app.register_blueprint(editor.blueprint(), url_prefix=f"/{secret}")
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    @app.get(f"/{secret}/static/<name>")
    def static(name: str) -> Response:
        return send_from_directory("static", name, mimetype=TYPES.get(Path(name).suffix))

    @app.get(f"/{secret}/")
    def page() -> Response:
        return static("index.html")

    @app.before_request
    def refuse_strangers() -> None:
        host, site = request.headers.get("Host"), request.headers.get("Sec-Fetch-Site", "none")
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "the editor answers only its own page")
        # A link to the page may be followed from anywhere, such as a terminal in a browser.
        if site not in ("none", "same-origin") and request.endpoint != "page":
            abort(403, "the editor answers only its own page")

    @app.after_request
    def restrict(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(CspError)
    def explain(error: CspError) -> Any:
        return {"error": str(error)}, 409 if isinstance(error, Stale) else 400

    @app.errorhandler(HTTPException)
    def explain_refusal(error: HTTPException) -> Any:
        if error.code == 404 and "text/html" in request.accept_mimetypes.values():
            return Path(app.root_path, "static", "elsewhere.html").read_bytes(), 404
        reasons = {
            404: "there is no such page; open the whole address that the editor printed",
            413: "that is too large; a puzzle to open may be up to 5 MB",
        }
        return {"error": reasons.get(error.code or 0, error.description)}, error.code

    return app
