"""The second stage: the writer's own words and phrases, mixed into the tables'."""
