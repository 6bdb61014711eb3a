"""Publishing jobs, measuring their backlog and waiting out outages, for the api and the workers alike."""
