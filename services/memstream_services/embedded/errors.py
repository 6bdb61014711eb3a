"""What goes wrong while setting up."""


class StartError(Exception):
    """Something could not be started. The message is one line that says why, fit to show as it is."""


class ReportedError(StartError):
    """A child could not start, and has already said why on our standard error."""
