"""Django keeps the first prefix that it meets for its links to files, and an app here has one for each way in."""

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.urls import get_script_prefix
from django.utils.encoding import escape_uri_path


def follow_prefix_of_each_call() -> None:
    if not settings.configured or settings.FORCE_SCRIPT_NAME:
        return
    # Read before any call, they are kept without a prefix, which is how URL patterns and WhiteNoise need them.
    _ = settings.STATIC_URL, settings.MEDIA_URL
    plain_url = FileSystemStorage.url

    def url(storage: FileSystemStorage, name: str) -> str:
        link = plain_url(storage, name)
        is_own = link.startswith("/") and not link.startswith("//")
        return escape_uri_path(get_script_prefix()) + link[1:] if is_own else link

    FileSystemStorage.url = url
