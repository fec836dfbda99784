"""What a request is, and how it runs a chain of stages to get a next-token distribution."""
