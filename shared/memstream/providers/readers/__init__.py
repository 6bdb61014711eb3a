"""Opens the reader that the settings name. A provider's SDK is imported only where it is used."""

from memstream.memory.classifier import Classifier
from memstream.providers.protocols import Reader
from memstream.providers.readers.local import LocalReader
from memstream.settings import Settings


def open_reader(settings: Settings, classifier: Classifier) -> Reader:
    """Open one for the process: it holds the limit on concurrent calls."""
    provider, _, model = settings.llm.partition(":")
    if provider == "local":
        return LocalReader(classifier)

    from memstream.providers.readers.llm import LlmReader

    if provider == "openai":
        from memstream.providers.readers.openai import OpenAIChat

        return LlmReader(OpenAIChat(model, settings.llm_timeout_seconds), classifier, settings.llm_concurrency)

    from memstream.providers.readers.anthropic import AnthropicChat

    return LlmReader(AnthropicChat(model, settings.llm_timeout_seconds), classifier, settings.llm_concurrency)
