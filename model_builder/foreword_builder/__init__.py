"""The `foreword-model` command, which builds, inspects and evaluates models. Start at `build`."""
