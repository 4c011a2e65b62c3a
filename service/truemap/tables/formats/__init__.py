"""One module for each family of files. Each turns a file into an Arrow table, and gives no column a role."""
