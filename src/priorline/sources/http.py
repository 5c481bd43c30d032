"""Requests that end soon, stay small, and fail in words of our own."""

import gzip
import io
import json
import logging
import os
import re
import time
import zlib
from collections import Counter
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3

from priorline.errors import PriorlineError

CONNECT_SECONDS = 5
SILENCE_SECONDS = 15
REPLY_SECONDS = 60
MAX_BYTES = 32_000_000  # unpacked; a month of ESPN's baseball scoreboard, the largest reply, is about 14 MB
RETRY_PAUSES = (0.25, 0.5)
LONGEST_PAUSE = 10
FAILURES_IN_A_ROW = 3

SECRET = re.compile(r"(?<=apiKey=)[^&\s]+")


class SourceError(PriorlineError):
    """A request gave nothing that can be used. The message never holds a query, so never a key."""


class HostDownError(SourceError):
    """The host cannot be reached or has turned us away, so it is asked nothing more."""


class StatusError(SourceError):
    def __init__(self, host: str, status: int, body: bytes) -> None:
        super().__init__(f"{host} answered HTTP {status}")
        self.status, self.body = status, body


class Client:
    """The requests of one sync.

    It sends the default User-Agent of Requests, because ESPN refuses a product's name without a web address.
    """

    def __init__(self, session: requests.Session) -> None:
        self._session = session
        self._down: dict[str, str] = {}
        self._failures: Counter[str] = Counter()

    def json(self, url: str) -> Any:
        try:
            return json.loads(self.get(url))
        except (ValueError, RecursionError):
            raise SourceError(f"{host_of(url)} sent something other than JSON") from None

    def file(self, *copies: str) -> bytes:
        """The first copy that can be had, unpacked if it is gzip."""
        errors = []
        for url in copies:
            try:
                body = self.get(url)
                return _unzipped(body, host_of(url)) if body.startswith(b"\x1f\x8b") else body
            except SourceError as error:
                errors.append(error)
        raise errors[0]

    def get(self, url: str) -> bytes:
        host = host_of(url)
        if host in self._down:
            raise HostDownError(self._down[host])
        try:
            body = self._get_with_retries(url, host)
        except HostDownError as error:
            self._down[host] = str(error)
            raise
        if not body.strip():
            raise SourceError(f"{host} sent an empty reply")
        return body

    def _get_with_retries(self, url: str, host: str) -> bytes:
        # urllib3's retries would miss a cut-off body, and would read an endless error page to its end.
        for pause in (*RETRY_PAUSES, None):
            status, asked_pause, body = self._attempt(url, host)
            if status == 403:
                raise HostDownError(f"{host} refuses requests from this program or network (HTTP 403)")
            if status and status < 500 and status != 429:
                self._failures[host] = 0
                if status == 200:
                    return body
                raise StatusError(host, status, body)
            if pause is None or asked_pause > LONGEST_PAUSE:
                break
            time.sleep(max(pause, asked_pause))
        if status == 429:
            raise HostDownError(f"{host} asks for fewer requests (HTTP 429), so try again later")
        self._failures[host] += 1
        failure = HostDownError if self._failures[host] >= FAILURES_IN_A_ROW else SourceError
        raise failure(f"{host} answered HTTP {status}" if status else f"{host} sent a cut-off reply")

    def _attempt(self, url: str, host: str) -> tuple[int | None, float, bytes]:
        """The status (None if the reply broke off), the pause that the service asks for, and the body."""
        try:
            with self._session.get(
                _mirrored(url),
                stream=True,
                timeout=(CONNECT_SECONDS, SILENCE_SECONDS),
                hooks={"response": _redirect_through_mirror},
            ) as response:
                return response.status_code, _asked_pause(response), _bounded_body(response, host)
        except (urllib3.exceptions.ProtocolError, urllib3.exceptions.DecodeError):
            return None, 0, b""
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            cause = "timed out"
        except requests.exceptions.SSLError:
            cause = "has a certificate that cannot be verified"
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            if error.args and isinstance(error.args[0], urllib3.exceptions.ProtocolError):
                return None, 0, b""
            cause = "cannot be reached: the network may be down"
        # Raised out here, so that the library's error, which quotes the address, is not chained to it.
        through = " (through PRIORLINE_MIRROR)" if _mirror() else ""
        raise HostDownError(f"{host}{through} {cause}")


def host_of(url: str) -> str:
    return urlsplit(url).netloc


def _mirror() -> str:
    return os.environ.get("PRIORLINE_MIRROR", "").rstrip("/")


def _mirrored(url: str) -> str:
    mirror = _mirror()
    return f"{mirror}/{url.partition('://')[2]}" if mirror and host_of(url) != host_of(mirror) else url


def _redirect_through_mirror(response: requests.Response, **_: object) -> None:
    if response.is_redirect:
        response.headers["location"] = _mirrored(urljoin(response.url, response.headers["location"]))
        response.close()  # or Requests would read its body, however long


def _asked_pause(response: requests.Response) -> float:
    try:
        return urllib3.Retry().get_retry_after(response.raw) or 0
    except urllib3.exceptions.InvalidHeader:
        return 0


def _bounded_body(response: requests.Response, host: str) -> bytes:
    body, deadline = bytearray(), time.monotonic() + REPLY_SECONDS
    while chunk := response.raw.read1(2**16, decode_content=True):
        body += chunk
        if len(body) > MAX_BYTES:
            raise HostDownError(f"{host} sent more than the limit of {MAX_BYTES / 1e6:g} MB")
        if time.monotonic() > deadline:
            raise HostDownError(f"{host} timed out")
    return bytes(body)


def _unzipped(packed: bytes, host: str) -> bytes:
    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise SourceError(f"{host} sent a damaged or cut-off file") from None
    if len(body) > MAX_BYTES:
        raise SourceError(f"{host} sent a file that unpacks to more than the limit of {MAX_BYTES / 1e6:g} MB")
    return body


def _hide_key(record: logging.LogRecord) -> bool:
    record.msg, record.args = SECRET.sub("...", record.getMessage()), ()
    return True


for logger in ("urllib3.connection", "urllib3.connectionpool"):  # these log whole addresses
    logging.getLogger(logger).addFilter(_hide_key)
