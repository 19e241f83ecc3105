"""Everything that imports MkDocs or knows its theme."""
