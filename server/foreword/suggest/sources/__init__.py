"""The sources of suggestions. Each offers one kind of thing, such as words or corrections."""
