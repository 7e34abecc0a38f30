"""The sample agents. Each package exports its LangGraph as `graph`."""
