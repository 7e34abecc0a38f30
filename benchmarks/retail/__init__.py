"""The retail tasks of tau2-bench, against an agent whose rules are proved."""
