"""From a distribution to ranked words and phrases. No I/O."""
