"""The architectures under test. Each gets the same back end, and gives only text."""
