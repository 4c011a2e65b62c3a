"""The reproduction of the published study, through the REST API alone."""
