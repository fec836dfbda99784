"""The model file and what it holds: a vocabulary, n-gram tables and topics."""
