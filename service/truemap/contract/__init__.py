"""Options, results and errors, declared once. Light to import."""
