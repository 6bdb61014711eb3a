"""The reader and the judge that need no key: small adapters on the embedding model's multilingual encoder."""
