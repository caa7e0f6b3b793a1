"""The statistics. Pure: no files, database or printing."""
