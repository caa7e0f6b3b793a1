"""The SQLite file, and writing other files safely."""
