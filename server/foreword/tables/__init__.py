"""The first stage: prebuilt n-gram tables, and the file that holds them."""
