"""The routes, one file a resource. Each parses, calls one use case and returns."""
