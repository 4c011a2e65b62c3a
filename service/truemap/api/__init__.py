"""HTTP: routes, request bodies and error responses."""
