"""The `examples` plugin. A page passes through parse, run, outputs, pages and host."""
