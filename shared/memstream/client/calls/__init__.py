"""Every call of the client, written once as a coroutine."""

from memstream.client.calls.chatting import Chatting
from memstream.client.calls.memories import Memories
from memstream.client.calls.operating import Operating
from memstream.client.calls.users import Users


class Calls(Chatting, Memories, Users, Operating):
    pass
