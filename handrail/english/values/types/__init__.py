"""How a value of each slot type is found."""
