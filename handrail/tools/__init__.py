"""What a tool declares about itself, and how each kind of tool is run."""
