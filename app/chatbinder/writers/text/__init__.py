"""Plain text for reading: no Markdown marks, tables in columns, and formulas in Unicode."""
