"""The demo: an invented shop, its patterns, and a tour of the reports."""
