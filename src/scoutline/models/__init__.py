"""One family of models a folder. A model sees tables and arrays, never a path or a provider."""
