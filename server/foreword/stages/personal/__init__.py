"""The stage that mixes the writer's own words and phrases into the n-gram model's."""
