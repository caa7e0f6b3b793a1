"""The posterior, forecasts and simulated audits. None of them decides an audit."""
