"""A model plays the customer of 24 retail tasks: python -m benchmarks.retail.talking DATA --arm ARM

It talks to Handrail with the same model as its reader, or to that model with the policy and the
shop's tools. The model is HANDRAIL_MODEL, or with --relay whoever answers at FOLDER/customer and
FOLDER/agent (see benchmarks.desk). A relayed run that is started again replays the stored replies.
"""
