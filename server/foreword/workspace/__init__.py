"""The writer's documents, and what is learned from them and from files. It knows no model's ids."""
