"""Where an audit is kept, for the interfaces. It loads nothing heavy."""

from audit.storage.locations import SCHEMES, DatabaseAddress, Location, location_of

__all__ = ["SCHEMES", "DatabaseAddress", "Location", "location_of"]
