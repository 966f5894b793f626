"""Reads a request's body as its headers describe it."""

import json
import zlib
from urllib.parse import parse_qsl

from .messages import MAX_BODY_BYTES, BadRequestError, BodyTooLargeError, Request, charset_in

FORM = "application/x-www-form-urlencoded"
GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


def media_type_of(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def is_json(media_type: str) -> bool:
    return media_type == "application/json" or media_type.endswith("+json")


def parse_body(request: Request) -> object:
    media_type = media_type_of(request)
    if not (is_json(media_type) or media_type == FORM or media_type.startswith("text/")):
        return request.body
    try:
        body, charset = decompress(request), charset_in(request.headers["content-type"])
        if is_json(media_type):
            return json.loads(body.decode(charset).removeprefix("\ufeff") if charset else body)
        text = body.decode(charset or "utf-8", "replace")
        return dict(parse_qsl(text, True, encoding=charset or "utf-8")) if media_type == FORM else text
    except (LookupError, ValueError, zlib.error) as error:
        status = 415 if isinstance(error, LookupError) else 400
        raise BadRequestError(f"The request body could not be read: {error}", status) from error


def decompress(request: Request) -> bytes:
    encoding = request.headers.get("content-encoding", "").lower()
    if encoding not in ("gzip", "x-gzip", "deflate"):
        # Some senders put a charset there.
        if encoding in ("br", "compress", "zstd"):
            raise LookupError(f"unsupported content encoding: {encoding}")
        return request.body
    stream = zlib.decompressobj(GZIP_OR_ZLIB)
    body = stream.decompress(request.body, MAX_BODY_BYTES + 1)
    if len(body) > MAX_BODY_BYTES:
        raise BodyTooLargeError
    if not stream.eof or stream.unused_data:
        raise ValueError(f"it is not one whole {encoding} stream")
    return body
