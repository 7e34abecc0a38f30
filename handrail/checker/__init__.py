"""Proves an agent's rules by exploring the machine, or finds a conversation that breaks one."""
