"""Reads a message as commands, and words answers: with parsers and an encoder, or a model."""
