"""Reading files into the database, exactly once.

`source` gives bytes, `lines` numbered lines, `tables` rows of named cells, and `kinds` the columns
of a database table. `loader` sends those through the ledger. Each step takes a batch of lines at
a time and works on whole columns, which keeps Python ahead of the server's COPY.
"""
