"""Web server logs: their lines as typed fields. What the fields mean is decided in SQL."""
