"""What an agent may call. Each tool takes a `Context` and typed arguments, and its output is bounded."""
