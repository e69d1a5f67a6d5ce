"""A model that the user has fitted elsewhere. It is only ever asked to predict."""
