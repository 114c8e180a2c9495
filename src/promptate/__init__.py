"""Term extraction by prompting a chat model."""
