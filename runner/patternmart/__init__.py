"""Event patterns and their report tables, kept exact and fresh inside PostgreSQL."""

__version__ = "0.1.0"
