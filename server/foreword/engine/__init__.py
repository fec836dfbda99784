"""The engine, which every interface asks for suggestions, and the models that it keeps open."""
