"""The stage that mixes in the neural model's predictions, in the server's process."""
