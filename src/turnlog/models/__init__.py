"""Clients for the embedder, the tokenizer and the language model."""
