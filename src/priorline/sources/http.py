"""Requests that end soon, stay small, and fail in words of our own."""

import gzip
import io
import json
import logging
import os
import queue
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self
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
AT_ONCE = 4

SECRET = re.compile(r"(?<=apiKey=)[^&\s]+")


class SourceError(PriorlineError):
    """A request gave nothing that can be used. The message never holds a query, so never a key."""


class HostDownError(SourceError):
    """The host cannot be reached or has turned us away, so it is asked nothing more."""


class StatusError(SourceError):
    def __init__(self, host: str, status: int, body: bytes) -> None:
        super().__init__(f"{host} answered HTTP {status}")
        self.status, self.body = status, body


class Pace(NamedTuple):
    """A host gets so many requests at a time, and at most as many in so many seconds."""

    at_once: int = AT_ONCE
    seconds: float = 0.4


class _Turns:
    """The turns at one host. There is one until the host has answered, in case it turns us away."""

    def __init__(self, pace: Pace) -> None:
        self._pace, self._unopened = pace, pace.at_once - 1
        self._free_at = queue.PriorityQueue[float]()
        self._free_at.put(0)

    @contextmanager
    def take(self) -> Iterator[None]:
        """A request that fails costs the host little, so the next need not wait."""
        pause, free_at = self._free_at.get() - time.monotonic(), 0.0
        try:
            wait(pause)
            began = time.monotonic()
            yield
            free_at = began + self._pace.seconds
        finally:
            opened, self._unopened = self._unopened, 0
            for moment in (free_at, *[0.0] * opened):
                self._free_at.put(moment)


def wait(seconds: float) -> None:
    time.sleep(max(0, seconds))


class Client:
    """The requests of one sync, which several threads can make.

    It sends the default User-Agent of Requests, because ESPN refuses a product's name without a web address.
    """

    def __init__(self) -> None:
        self._session = requests.Session()
        self._turns: dict[str, _Turns] = {}
        self._down: dict[str, str] = {}
        self._failures: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def json(self, url: str, pace: Pace | None = None) -> Any:
        try:
            return json.loads(self.get(url, pace))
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

    def get(self, url: str, pace: Pace | None = None) -> bytes:
        host = host_of(url)
        with self._turns.setdefault(host, _Turns(pace or Pace())).take():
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
