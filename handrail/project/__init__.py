"""Starting a project, and going between agents and Mermaid diagrams."""
