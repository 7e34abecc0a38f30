"""An agent on a call. It needs the extra `voice`."""
