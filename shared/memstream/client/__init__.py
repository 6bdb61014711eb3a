"""What a chat backend imports. Loads no model, database driver or provider SDK."""

from memstream.client.asynchronous import AsyncMemstream as AsyncMemstream
from memstream.client.blocking import Memstream as Memstream
from memstream.client.calls.publishing import Receipt as Receipt
from memstream.client.errors import AccessDeniedError as AccessDeniedError
from memstream.client.errors import InvalidRequestError as InvalidRequestError
from memstream.client.errors import MemstreamError as MemstreamError
from memstream.client.errors import NotFoundError as NotFoundError
from memstream.client.errors import UnavailableError as UnavailableError
from memstream.client.prompts import Prompt as Prompt
from memstream.models.memories import Memory as Memory
from memstream.models.pages import Page as Page
from memstream.models.profile import Profile as Profile
from memstream.models.recall import Context as Context
from memstream.models.turns import Turn as Turn
