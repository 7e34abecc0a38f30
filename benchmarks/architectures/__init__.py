"""Three architectures on identical tasks: `python -m benchmarks.architectures`."""
