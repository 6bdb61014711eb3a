"""The routes, thin: each names its scope, and calls the store or a module beside this package."""
