"""What the groups of calls have in common."""

from memstream.client.session import Session


class Caller:
    def __init__(self, session: Session) -> None:
        self._session = session
