"""All kinds of work at once, under faults, and a check that nothing is lost or doubled."""
