"""An agent over HTTP."""
