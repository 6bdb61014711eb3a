"""What the api and the workers both do to a user's rows."""
