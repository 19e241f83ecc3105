"""Put results into pages, with their translations, glossary and downloads."""
