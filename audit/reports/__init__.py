"""Pages and papers made from an audit's figures."""
