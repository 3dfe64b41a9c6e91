"""The pages. Each module asks the library and hands its answers to a template."""
