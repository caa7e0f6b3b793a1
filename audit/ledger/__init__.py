"""The log of an audit, the rules that it obeys and the figures that follow from it. Pure."""
